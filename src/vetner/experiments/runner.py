"""Running experiments: every run that is not finished yet, and then the reports."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.experiments.planning import Run, plan_runs, prepared
from vetner.experiments.records import Folder
from vetner.experiments.workers import cores, workers

log = logging.getLogger(__name__)


def run_experiments(
    experiments: Sequence[str],
    output: str | PathLike[str],
    *,
    train: Sequence[Document],
    test: Sequence[Document],
    dev: Sequence[Document] | None = None,
    sample: int | None = None,
    seeds: int | None = None,
    values: Mapping[str, Any] | None = None,
    jobs: int = 1,
    device: str = "auto",
    training: bool = True,
) -> list[Path]:
    """Run ready-made experiments or TOML files, and return their reports' paths. `values` holds for every run.

    Processes are started only if `jobs` is above 1, or to measure cost. Without `training`, no run is done.
    """
    plans, runs = plan_runs(experiments, prepared(train, dev, test, sample), values or {}, seeds)
    folder = Folder(Path(output))
    folder.claim()
    for name, plan in plans.items():
        folder.write_plan(name, plan)
    waiting = [run for run in runs if not (result := folder.result(run.key)) or (run.cost and not result.cost)]
    log.info("Runs: %d, of which %d are finished.", len(runs), len(runs) - len(waiting))
    failures = []
    for number, (run, outcome) in enumerate(_outcomes(waiting if training else [], folder, jobs, device), 1):
        try:
            outcome()
            log.info("Finished %d of %d: %s.", number, len(waiting), run.name)
        except Exception as error:  # a run that diverges, or is too large for the machine, spares the rest
            failures.append(f"{run.name}: {error if isinstance(error, VetnerError) else repr(error)}")
            log.warning("%s", failures[-1])

    from vetner.experiments.report import write_reports  # workers need no plotting library

    reports = write_reports(folder.path, list(plans))
    if failures:
        raise VetnerError(
            f"{len(failures)} of {len(runs)} runs failed; the same command retries them. First, {failures[0]}"
        )
    return reports


def _outcomes(runs: list[Run], folder: Folder, jobs: int, device: str) -> Iterator[tuple[Run, Callable[[], None]]]:
    """Yield each run with a call that returns when it is finished, or raises its error."""
    plain = [run for run in runs if not run.cost]
    if jobs == 1:
        yield from ((run, partial(_carry_out, run, folder, device)) for run in plain)
    elif plain:
        count = min(jobs, len(plain))
        with workers(count, max(1, cores() // count)) as pool:
            started = {pool.submit(_carry_out, run, folder, device): run for run in plain}
            yield from ((started[future], future.result) for future in as_completed(started))
    for run in runs:
        if run.cost:  # alone and in a new process, so that its time and memory are its own
            with workers(1, cores()) as pool:
                yield run, pool.submit(_carry_out, run, folder, device).result


def _carry_out(run: Run, folder: Folder, device: str) -> None:
    from vetner.experiments.trial import carry_out  # PyTorch is imported only where it trains

    carry_out(run, folder, device)
