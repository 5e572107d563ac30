"""Speed of `pgla-dcner` beside the same network written plainly, on one core.

The plain version runs the glyph and pinyin networks at every position, takes batches in the order of the data, and
uses pytorch-crf. It shares vetner's features, modules and optimiser, so the ratios show only those differences.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
import torchcrf
from accelerate import Accelerator
from torch import Tensor, nn

import vetner
from vetner.features import Featurizer
from vetner.formats import read_labelled
from vetner.nn.characters import PerValue
from vetner.nn.tagger import Tagger
from vetner.runtime import tags
from vetner.training.assembly import assemble
from vetner.training.augmentation import Augmenter
from vetner.training.config import load_config
from vetner.training.examples import Example, choose_windowing, make_examples
from vetner.training.loop import Trainer
from vetner.training.objective import Objective
from vetner.training.run import write_model

BATCH = 16


class PerPosition(nn.Module):
    def __init__(self, network: PerValue) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> Tensor:
        return self.network.encode(ids.flatten()).unflatten(0, ids.shape)


class Plain(nn.Module):
    def __init__(self, tagger: Tagger, featurizer: Featurizer) -> None:
        super().__init__()
        tagger.glyph, tagger.pinyin = PerPosition(tagger.glyph), PerPosition(tagger.pinyin)
        self.tagger, self.featurizer = tagger, featurizer
        self.crfs = nn.ModuleList(torchcrf.CRF(count, batch_first=True) for count in tagger.tag_counts)
        self.optimizer = torch.optim.Adam(self.parameters(), lr=0.002, fused=True)

    def forward(self, batch: Sequence[Example]) -> tuple[Sequence[Tensor], Tensor]:
        arrays = {name: torch.from_numpy(a) for name, a in self.featurizer([example.text for example in batch]).items()}
        return self.tagger(arrays).emissions.split(self.tagger.tag_counts, dim=2), arrays["chars"] > 0

    def learn(self, batch: Sequence[Example]) -> None:
        emissions, real = self.train()(batch)
        loss = torch.zeros(())
        for depth, labels in enumerate(self.tagger.layer_labels):
            rows = [[(s.start, s.end, labels.index(s.label)) for s in e.spans if s.depth == depth] for e in batch]
            gold = torch.from_numpy(np.stack([tags.encode(row, real.shape[1]) for row in rows]))
            loss = loss - self.crfs[depth](emissions[depth], gold, real, reduction="mean")
        loss.backward()
        self.optimizer.step()
        self.optimizer.zero_grad()

    @torch.no_grad()
    def extract(self, batch: Sequence[Example]) -> list[list[list[int]]]:
        emissions, real = self.eval()(batch)
        return [crf.decode(scores, real) for crf, scores in zip(self.crfs, emissions, strict=True)]


def speed(work: Callable[[Sequence[Example]], object], batches: Sequence[Sequence[Example]]) -> float:
    """Characters a second, with the first batch as a warm-up."""
    work(batches[0])
    started = time.perf_counter()
    for batch in batches[1:]:
        work(batch)
    return sum(len(example.text) for batch in batches[1:] for example in batch) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="labelled data")
    parser.add_argument("--batches", type=int, default=30, help="how many batches of 16 sentences to time")
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    config, documents = load_config("pgla-dcner"), read_labelled(arguments.data)
    windowing = choose_windowing(documents, config.window)
    examples = make_examples(documents, windowing)
    tagger, featurizer = assemble(config, examples)
    augment = Augmenter(config.augment, examples, (), windowing.size)
    trainer = Trainer(Objective(config, tagger, featurizer), examples, augment, Accelerator(cpu=True))
    training = speed(trainer.step, trainer.batches(0)[: arguments.batches + 1])

    sample = random.Random(0).sample(examples, (arguments.batches + 1) * BATCH)
    unsorted = [sample[first : first + BATCH] for first in range(0, len(sample), BATCH)]
    with tempfile.TemporaryDirectory() as folder:
        write_model(Path(folder), config, tagger, featurizer, windowing)
        extractor = vetner.load(folder, threads=1)
    extraction = speed(lambda batch: list(extractor.pipe(e.text for e in batch)), [unsorted[0], sample[BATCH:]])

    plain = Plain(tagger, featurizer)
    print("| Characters/s | Plain | vetner | Ratio |\n| --- | --- | --- | --- |")
    for name, work, ours in (("Training", plain.learn, training), ("Extraction", plain.extract, extraction)):
        theirs = speed(work, unsorted)
        print(f"| {name} | {theirs:,.0f} | {ours:,.0f} | {ours / theirs:.1f}× |")


if __name__ == "__main__":
    main()
