"""An experiment's figures, from as many of its runs as are finished. Scores are in percent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from vetner.document import Document, Entity
from vetner.evaluation import Report, score
from vetner.evaluation.scheme import Key
from vetner.experiments.bootstrap import Counts, paired_interval
from vetner.experiments.records import Folder, Plan, Result, Row


class Spread(NamedTuple):
    mean: float
    deviation: float | None  # the sample standard deviation, which one run does not have


class Gain(NamedTuple):
    points: float
    low: float
    high: float


@dataclass
class Summary:
    row: Row
    name: str
    results: list[Result]
    reports: list[Report]
    counts: Counts = field(repr=False)
    gain: Gain | None = None

    def score(self, measure: str = "f1", label: str | None = None) -> Spread:
        tallies = [report.overall if label is None else report.labels[label] for report in self.reports]
        values = [100 * getattr(tally, measure) for tally in tallies]
        return Spread(fmean(values), stdev(values) if len(values) > 1 else None)

    def costs(self) -> dict[str, float]:
        """The means over the runs that were measured."""
        figures = [
            {
                "Training, s/epoch": result.seconds / len(result.dev_f1),
                "Training, MB": cost.training_megabytes,
                "GPU, MB": cost.gpu_megabytes or 0,
                "Extraction, characters/s": cost.characters_per_second,
                "Extraction, MB": cost.extraction_megabytes,
            }
            for result in self.results
            if (cost := result.cost)
        ]
        return {name: fmean(run[name] for run in figures) for name in figures[0]} if figures else {}


def summarise(plan: Plan, folder: Folder) -> list[Summary]:
    gold = _documents(plan.gold)
    several = len({row.share for row in plan.rows}) > 1
    summaries = {}
    for row in plan.rows:
        results = [result for key in row.runs if (result := folder.result(key))]
        found = [_documents(result.predicted) for result in results]
        tallies = [[score([g], [p]).overall for g, p in zip(gold, run, strict=True)] for run in found]
        counts = np.array([[(2 * t.correct, t.gold + t.predicted) for t in run] for run in tallies], float)
        name = row.model + f", {100 * row.share:g}%" * (several or row.share < 1)
        summaries[row.model, row.share] = Summary(row, name, results, [score(gold, run) for run in found], counts)
    for summary in summaries.values():
        other = summaries[summary.row.against, summary.row.share]
        if summary.results and other.results and other.row.runs != summary.row.runs:
            low, high = paired_interval(summary.counts, other.counts)
            summary.gain = Gain(summary.score().mean - other.score().mean, 100 * low, 100 * high)
    return list(summaries.values())


def _documents(spans: Sequence[Sequence[Key]]) -> list[Document]:
    return [Document("", tuple(Entity(*span, "") for span in document)) for document in spans]
