"""One training run, from documents to a model folder."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from rich.progress import Progress

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.evaluation import Report, Scheme, score
from vetner.extraction import Extractor
from vetner.features import Featurizer
from vetner.files import read_text
from vetner.nn.tagger import Tagger
from vetner.runtime import folder
from vetner.runtime.model import Model
from vetner.text.windows import Windowing
from vetner.training import supervision
from vetner.training.assembly import assemble
from vetner.training.augmentation import Augmenter
from vetner.training.calibration import best_temperature, divide_scores
from vetner.training.card import model_card
from vetner.training.config import Config, continued_config
from vetner.training.destination import Destination
from vetner.training.examples import (
    Example,
    choose_windowing,
    labels_by_depth,
    make_examples,
    split_off_dev,
)
from vetner.training.export import export_onnx
from vetner.training.inference import as_model
from vetner.training.loop import History, Trainer, from_main
from vetner.training.objective import Objective
from vetner.training.restore import restore_tagger, save_weights

log = logging.getLogger(__name__)

_MOST_REPEATS = 4


class Fitted(NamedTuple):
    """A tagger with the calibrated weights of its best epoch, and the data that it was trained on and chosen by."""

    tagger: Tagger
    featurizer: Featurizer
    windowing: Windowing
    history: History
    documents: Sequence[Document]
    dev: Sequence[Document]
    scheme: Scheme


def train(
    documents: Sequence[Document],
    output: str | PathLike[str],
    config: Config,
    *,
    dev: Sequence[Document] | None = None,
    base: Path | None = None,
    teacher: Path | None = None,
    unlabelled: Sequence[str] = (),
    device: str = "auto",
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Report | None:
    """Train, or resume the same run, and write the model. Return its dev scores, or None in a process but the first.

    `base` is a model folder to continue from. The model in `teacher` labels `unlabelled`, and altered copies of the
    training text, as further examples; a continued model rehearses on `unlabelled`.
    """
    destination = Destination(Path(output), overwrite)
    fitted = fit(
        documents,
        destination,
        config,
        dev=dev,
        base=base,
        teacher=teacher,
        unlabelled=unlabelled,
        device=device,
        progress=progress,
    )
    return None if fitted is None else _publish(fitted, destination, config)


def fit(
    documents: Sequence[Document],
    destination: Destination,
    config: Config,
    *,
    dev: Sequence[Document] | None = None,
    base: Path | None = None,
    teacher: Path | None = None,
    unlabelled: Sequence[str] = (),
    device: str = "auto",
    progress: Progress | None = None,
    spacing: float = 0,
) -> Fitted | None:
    """All of `train` but writing the model. Checkpoints are at least `spacing` seconds apart."""
    accelerator = _accelerator(device)
    main = accelerator.is_main_process
    if main:
        destination.check()
    else:
        logging.getLogger("vetner").setLevel(logging.ERROR)
    if unlabelled and not (teacher or base):
        raise VetnerError("Unlabelled text is for a trained model to label. Give --teacher or --from too.")
    if dev is None:
        documents, dev = split_off_dev(documents, config.training.dev_share, config.training.seed)
    elif not any(document.entities for document in dev):
        raise VetnerError("The dev data has no entities, so it cannot choose an epoch. Label it, or leave --dev out.")
    tagger, featurizer, windowing, examples = (
        _continued(base, config, documents, unlabelled) if base else _fresh(config, documents)
    )
    processes = accelerator.num_processes
    where = accelerator.device.type + (f" in {processes} processes" if processes > 1 else "")
    log.info("Training %s on %d documents, with %d as dev, on %s.", config.preset, len(documents), len(dev), where)

    terms = featurizer.lexicon.terms if featurizer.lexicon else ()
    if main:
        gold = [(d.text, [(e.start, e.end, e.label) for e in d.entities]) for d in dev]
        sources = [read_text(source / folder.MANIFEST) for source in (base, teacher) if source]
        run = (config.model_dump(), examples, gold, terms, featurizer.alphabet, sources, unlabelled, processes)
        destination.claim(hashlib.sha256(json.dumps(run).encode()).hexdigest())
    lessons: list[Example] = []
    if teacher:
        texts = supervision.lesson_texts(config, examples, terms, unlabelled, windowing)
        lessons = from_main(
            lambda: list(
                supervision.taught(_open(teacher, accelerator.device), texts, tagger.layer_labels, destination.lessons)
            )
        )

    # A continued model also finds what the dev data leaves unlabelled, which is no error.
    scheme = supervision.scheme_of([*documents, *dev]) if base else Scheme()

    def dev_f1() -> float:
        with torch.autocast(accelerator.device.type, torch.bfloat16, config.training.precision == "bfloat16"):
            return score(dev, Extractor(as_model(tagger, featurizer, windowing)).pipe(dev), scheme).overall.f1

    augment = Augmenter(config.augment, examples, terms, windowing.size)
    trainer = Trainer(Objective(config, tagger, featurizer), examples + lessons, augment, accelerator)
    history = trainer.fit(
        dev_f1, destination.checkpoint, progress if progress is not None and main else Progress(disable=True), spacing
    )
    accelerator.end_training()
    if not main:
        return None
    divide_scores(tagger, best_temperature(as_model(tagger, featurizer, windowing), dev, scheme))
    return Fitted(tagger, featurizer, windowing, history, documents, dev, scheme)


def _publish(fitted: Fitted, destination: Destination, config: Config) -> Report:
    tagger, featurizer, windowing, history, documents, dev, scheme = fitted
    log.info("Writing the model of epoch %d.", history.best_epoch)
    with destination.publishing() as staged:
        write_model(staged, config, tagger.cpu(), featurizer, windowing)
        report = score(dev, Extractor(_open(staged)).pipe(dev), scheme)
        (staged / folder.CARD).write_text(model_card(config, documents, dev, history, report), "utf-8")
    return report


def write_model(path: Path, config: Config, tagger: Tagger, featurizer: Featurizer, windowing: Windowing) -> None:
    padded = not (config.export.int8 and (config.bert.enabled or config.attention.enabled or config.encoder.attends))
    folder.write_description(path, replace(as_model(tagger, featurizer, windowing), padded=padded))
    export_onnx(tagger, featurizer, path / folder.NETWORK, config.export)
    save_weights(path, tagger, config.export.half)
    (path / folder.CONFIG).write_text(config.model_dump_json(indent=2), "utf-8")


def _fresh(config: Config, documents: Sequence[Document]) -> tuple[Tagger, Featurizer, Windowing, list[Example]]:
    windowing = choose_windowing(documents, config.window)
    examples = make_examples(documents, windowing)
    return *assemble(config, examples), windowing, examples


def _continued(
    base: Path, config: Config, documents: Sequence[Document], unlabelled: Sequence[str]
) -> tuple[Tagger, Featurizer, Windowing, list[Example]]:
    model = _open(base)
    examples = make_examples(list(supervision.completed(documents, model)), model.windowing)
    layers = labels_by_depth(examples, [layer.labels for layer in model.layers])
    rehearsed = supervision.rehearsal(documents, model, layers, unlabelled)
    # A few examples among much rehearsal would not change the model's mind about anything.
    examples = examples * min(_MOST_REPEATS, 1 + len(rehearsed) // len(examples)) + rehearsed
    return restore_tagger(base, model, config, layers), model.featurizer, model.windowing, examples


def _open(path: Path, device: torch.device | None = None) -> Model:
    """The model as users run it or, on a GPU, from its PyTorch weights."""
    model = folder.open_model(path, torch.get_num_threads())
    if device is None or device.type == "cpu":
        return model
    tagger = restore_tagger(path, model, continued_config(path), [layer.labels for layer in model.layers])
    return as_model(tagger.to(device), model.featurizer, model.windowing)


def _accelerator(device: str) -> Accelerator:
    if device not in ("auto", "cpu", "cuda"):
        raise VetnerError(f"The device is {device!r}. Choose auto, cpu or cuda; CUDA_VISIBLE_DEVICES picks the card.")
    if device == "cuda" and not torch.cuda.is_available():
        raise VetnerError("PyTorch finds no CUDA device. Use --device cpu, or install a CUDA build of PyTorch.")
    # The other processes wait while the first scores the dev data.
    patient = InitProcessGroupKwargs(backend=None, timeout=timedelta(hours=3))
    return Accelerator(cpu=device == "cpu" or not torch.cuda.is_available(), kwargs_handlers=[patient])
