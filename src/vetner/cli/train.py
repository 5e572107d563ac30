"""`vetner train`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from vetner.cli.common import needs_extra, pairs
from vetner.cli.data_options import LABELLED_HELP, ColumnOption, LabellerOption, SheetOption
from vetner.formats import ReadOptions, read_labelled, read_texts

log = logging.getLogger(__name__)


def train(
    data: Annotated[Path, typer.Argument(metavar="TRAIN", help=LABELLED_HELP)],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")],
    dev: Annotated[Path | None, typer.Option(help="Data that chooses the epoch. Default: a tenth of TRAIN.")] = None,
    labeller: LabellerOption = None,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="The model to train; see docs/models.md.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Settings in TOML, laid over the preset.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting, such as glyph.enabled=false.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="The most passes over the data.")] = None,
    seed: Annotated[int | None, typer.Option(help="Default: 0.")] = None,
    device: Annotated[str, typer.Option(help="cpu, cuda, or auto for CUDA where there is one.")] = "auto",
    lexicon: Annotated[Path | None, typer.Option(help="A term file, or a folder from `vetner lexicon`.")] = None,
    font: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The font for glyphs. Default: Noto Sans SC.")
    ] = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="DIR", help="A model to continue from, or `bundled`.")
    ] = None,
    teacher: Annotated[str | None, typer.Option(metavar="DIR", help="A model to learn from, or `bundled`.")] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Raw text for --teacher or --from to label.")
    ] = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a model or unfinished run there.")] = False,
) -> None:
    """Train a model. After an interruption, the same command resumes it."""
    documents = read_labelled(data, labeller=labeller or ())
    dev_documents = read_labelled(dev, labeller=labeller or ()) if dev else None
    with needs_extra("train", "train"):
        from rich.console import Console
        from rich.progress import Progress

        from vetner.runtime.folder import model_folder
        from vetner.training import run
        from vetner.training.config import continued_config, load_config
        from vetner.training.lexicon_folder import lexicon_settings

    options = {"training.epochs": epochs, "training.seed": seed, "glyph.font": font and str(font)}
    values: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    values |= (lexicon_settings(lexicon) if lexicon else {}) | pairs(settings or (), "--set", "KEY=VALUE")
    base_folder, teacher_folder = (model_folder(name) if name else None for name in (base, teacher))
    if base_folder:
        chosen = continued_config(base_folder, config, values | ({"preset": preset} if preset else {}))
    else:
        chosen = load_config(preset, config, values)
    reading = ReadOptions(column or (), sheet or ())
    texts = [document.text for path in unlabelled or () for document in read_texts(path, reading)]
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        report = run.train(
            documents,
            output,
            chosen,
            dev=dev_documents,
            base=base_folder,
            teacher=teacher_folder,
            unlabelled=texts,
            device=device.lower(),
            overwrite=overwrite,
            progress=progress,
        )
    if report:
        log.info("Wrote %s, with dev F1 %.2f.", output, 100 * report.overall.f1)
