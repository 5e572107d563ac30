"""`vetner experiment`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from vetner.cli.common import needs_extra, pairs
from vetner.errors import VetnerError
from vetner.formats import read_labelled

_NAMES = "TOML files, or comparison, ablation, glyphs, contrastive, few-shot, labels or cost."


def experiment(
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder for finished runs and reports.")],
    experiments: Annotated[list[str] | None, typer.Argument(metavar="EXPERIMENT...", help=_NAMES)] = None,
    train: Annotated[Path | None, typer.Option(help="Labelled data to train on; a file or a folder.")] = None,
    dev: Annotated[Path | None, typer.Option(help="Data that chooses the epoch. Default: a tenth of --train.")] = None,
    test: Annotated[Path | None, typer.Option(help="Labelled data to score on.")] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="CHARACTERS", help="Train on a fixed sample of about this size.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, help="How many for each model. Default: as its file says.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="For every run, such as bert.layers=4.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many runs at once, each in a process of its own.")] = 1,
    device: Annotated[
        Literal["auto", "cpu", "cuda"], typer.Option(case_sensitive=False, help="auto is CUDA where there is one.")
    ] = "auto",
    report: Annotated[
        bool, typer.Option("--report", help="Train nothing: report on what is finished. --output alone is enough.")
    ] = False,
) -> None:
    """Compare models on your data. After an interruption, the same command goes on where it stopped."""
    with needs_extra("train", "experiment"):
        if report and not (experiments or train or dev or test):
            from vetner.experiments.report import write_reports

            print(*write_reports(output), sep="\n")
            return
        if not (experiments and train and test):
            raise VetnerError(f"Give --train, --test and one or more experiments: {_NAMES}")
        if inputs := [path for path in (train, dev, test) if path and output.resolve().is_relative_to(path.resolve())]:
            raise VetnerError(f"{output} lies in the data at {inputs[0]}. Give --output a folder apart from it.")
        from vetner.experiments.runner import run_experiments

        reports = run_experiments(
            experiments,
            output,
            train=read_labelled(train),
            dev=read_labelled(dev) if dev else None,
            test=read_labelled(test),
            sample=sample,
            seeds=seeds,
            values=pairs(settings or (), "--set", "KEY=VALUE"),
            jobs=jobs,
            device=device,
            training=not report,
        )
    print(*reports, sep="\n")
