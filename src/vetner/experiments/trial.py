"""One run: train, predict the test data, and keep only the result."""

import shutil

import torch

from vetner.experiments.cost import extraction_cost, watching_memory
from vetner.experiments.planning import Run
from vetner.experiments.records import Cost, Folder, Result, spans_of
from vetner.experiments.workers import workers
from vetner.extraction import Extractor
from vetner.training.destination import Destination
from vetner.training.inference import as_model
from vetner.training.run import fit, write_model

_CHECKPOINT_SPACING = 120  # seconds; on a GPU, saving BERT takes longer than an epoch of a small sample


def carry_out(run: Run, folder: Folder, device: str) -> None:
    destination = Destination(folder.runs / run.key, overwrite=True)
    with watching_memory() as peak:
        fitted = fit(
            run.data.train, destination, run.config, dev=run.data.dev, device=device, spacing=_CHECKPOINT_SPACING
        )
    if fitted is None:
        return
    parts = fitted.tagger, fitted.featurizer, fitted.windowing
    used = fitted.tagger.projection.weight.device
    on_gpu = torch.cuda.max_memory_allocated() / 1e6 if used.type == "cuda" else None
    predicted = spans_of(list(Extractor(as_model(*parts)).pipe(run.data.test)))
    cost = None
    if run.cost:
        fitted.tagger.cpu()
        write_model(destination.work, run.config, *parts)
        with workers(1, threads=1) as pool:
            speed, megabytes = pool.submit(extraction_cost, destination.work, [d.text for d in run.data.test]).result()
        cost = Cost(
            training_megabytes=peak[0],
            gpu_megabytes=on_gpu,
            characters_per_second=speed,
            extraction_megabytes=megabytes,
        )
    result = Result(
        config=run.config.model_dump(),
        characters=sum(len(document.text) for document in run.data.train),
        device=torch.cuda.get_device_name(used) if used.type == "cuda" else f"CPU ×{torch.get_num_threads()}",
        dev_f1=fitted.history.dev_f1,
        best_epoch=fitted.history.best_epoch,
        seconds=fitted.history.seconds,
        cost=cost,
        predicted=predicted,
    )
    folder.write_result(run.key, result)
    shutil.rmtree(destination.work)
