"""Writing an experiment's tables, as Markdown and CSV, and its plots."""

import csv
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from vetner.errors import VetnerError
from vetner.experiments import plots
from vetner.experiments.records import Folder, Plan
from vetner.experiments.summary import Spread, Summary, summarise
from vetner.files import atomic

Cell = str | float | None
Table = list[list[Cell]]  # the first row is the heading

_FILES = ("scores.csv", "labels.csv", "cost.csv", "runs.csv", "scores.png", "labels.png", "cost.png")
_READING = """\
Test scores over exact spans, in percent: the mean over seeds, ± their standard deviation. The interval is a 95% paired
bootstrap over test documents and seeds. A gain whose interval holds 0 is within noise. With one seed, the interval
leaves out the noise of training, and is too narrow."""
_COST = """\
Each run was alone in its process. Training time leaves out scoring the dev data. Extraction is by the exported model,
on one CPU core. Memory is the peak resident size of the process; GPU memory is the peak of PyTorch's tensors."""


def write_reports(output: str | PathLike[str], names: Sequence[str] = ()) -> list[Path]:
    """Report on the named experiments in the folder `output`, or on all. Return the Markdown files."""
    folder = Folder(Path(output))
    if not (names := names or folder.experiments()):
        raise VetnerError(f"{output} holds no experiments. Give a folder that `vetner experiment` wrote.")
    return [_write(folder.path / name, plan := folder.plan(name), summarise(plan, folder)) for name in names]


def _write(path: Path, plan: Plan, summaries: list[Summary]) -> Path:
    for name in _FILES:  # none may outlive the plan that it came from
        (path / name).unlink(missing_ok=True)
    done = [summary for summary in summaries if summary.results]
    parts = [f"# {_escaped(plan.title)}", plan.data]
    finished, wanted = sum(len(s.results) for s in summaries), sum(len(s.row.runs) for s in summaries)
    if finished < wanted:
        parts.append(f"**Only {finished} of {wanted} runs are finished.**")
    parts += [_markdown(_scores_to_read(summaries)), _READING]
    if done:
        labels = sorted({label for document in plan.gold for _, _, label in document})
        by_label: Table = [["Model", *labels]]
        for summary in done:
            by_label.append([summary.name, *(_shown(summary.score(label=label)) for label in labels)])
        parts += ["![F1](scores.png)", "## F1 by label", _markdown(by_label), "![F1 by label](labels.png)"]
        for name, table in (("scores", _scores(done)), ("labels", _labels(done, labels)), ("runs", _runs(done))):
            _write_csv(path / f"{name}.csv", table)
        plots.scores(path / "scores.png", done)
        plots.labels(path / "labels.png", done, labels)
    if measured := [summary for summary in done if plan.cost and summary.costs()]:
        columns = [name for name in measured[0].costs() if any(summary.costs()[name] for summary in measured)]
        table = [["Model", "Trained on", *columns]]
        for summary in measured:
            devices = ", ".join(sorted({result.device for result in summary.results if result.cost}))
            table.append([summary.name, devices, *(summary.costs()[name] for name in columns)])
        parts += ["## Cost", _markdown(table), _COST, "![Cost](cost.png)"]
        _write_csv(path / "cost.csv", table)
        plots.cost(path / "cost.png", measured, columns)
    with atomic(path / "report.md") as scratch:
        scratch.write_text("\n\n".join(parts) + "\n", "utf-8")
    return path / "report.md"


def _scores_to_read(summaries: list[Summary]) -> Table:
    table: Table = [["Model", "Runs", "Precision", "Recall", "F1", "Gain", "Interval", "Against", "Best epoch"]]
    for summary in summaries:
        results, gain, wanted = summary.results, summary.gain, len(summary.row.runs)
        row: list[Cell] = [summary.name, f"{len(results)}" + f" of {wanted}" * (len(results) < wanted)]
        row += [_shown(summary.score(measure)) if results else "" for measure in ("precision", "recall", "f1")]
        row += (
            [f"{gain.points:+.1f}", f"{gain.low:+.1f} to {gain.high:+.1f}", summary.row.against] if gain else [""] * 3
        )
        table.append([*row, ", ".join(f"{result.best_epoch}/{len(result.dev_f1)}" for result in results)])
    return table


def _scores(summaries: list[Summary]) -> Table:
    table: Table = [["model", "share", "runs", "precision", "recall", "f1", "f1_sd", "against", "gain", "low", "high"]]
    for s in summaries:
        scores = s.score("precision").mean, s.score("recall").mean, *s.score()
        gain = (s.row.against, *s.gain) if s.gain else (None,) * 4
        table.append([s.row.model, s.row.share, len(s.results), *scores, *gain])
    return table


def _labels(summaries: list[Summary], labels: list[str]) -> Table:
    table: Table = [["model", "share", "label", "gold", "precision", "recall", "f1", "f1_sd"]]
    for s in summaries:
        for label in labels:
            scores = s.score("precision", label).mean, s.score("recall", label).mean, *s.score("f1", label)
            table.append([s.row.model, s.row.share, label, s.reports[0].labels[label].gold, *scores])
    return table


def _runs(summaries: list[Summary]) -> Table:
    table: Table = [["model", "share", "seed", "characters", "epochs", "best_epoch", "dev_f1", "f1"]]
    for s in summaries:
        for run, report in zip(s.results, s.reports, strict=True):
            course = len(run.dev_f1), run.best_epoch, 100 * max(run.dev_f1), 100 * report.overall.f1
            table.append([s.row.model, s.row.share, run.config["training"]["seed"], run.characters, *course])
    return table


def _shown(spread: Spread) -> str:
    return f"{spread.mean:.1f}" + ("" if spread.deviation is None else f" ± {spread.deviation:.1f}")


def _markdown(table: Table) -> str:
    rows = [[plots.figure(cell) if isinstance(cell, float) else _escaped(str(cell)) for cell in row] for row in table]
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*<\[|$]", r"\\\g<0>", " ".join(text.split()))


def _write_csv(path: Path, table: Table) -> None:
    def stored(cell: Cell) -> Cell:
        if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")):
            return f"'{cell}"  # or a spreadsheet would take it for a formula
        return round(cell, 4) if isinstance(cell, float) else cell

    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(stored, row) for row in table)
