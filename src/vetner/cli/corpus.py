"""`vetner corpus`."""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import vetner
from vetner.cli.common import ModelOption, TermsOption, ThreadsOption, needs_extra, pairs
from vetner.cli.data_options import LABELLED_HELP, ColumnOption, LabellerOption, SheetOption, items
from vetner.cli.inputs import STDIN, Inputs, expanded
from vetner.cli.progress import Progress
from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats import ReadOptions, read_labelled
from vetner.formats.conll import TagScheme
from vetner.formats.conversion import CONFIG_SUFFIX, Format, format_of, write_labelled
from vetner.formats.doccano import Offsets
from vetner.formats.labelled import holds_labels, read_labellings, read_parts
from vetner.formats.losses import Loss

log = logging.getLogger(__name__)

app = typer.Typer(
    help="Prepare a corpus: clean, pre-label, convert, split and check it.", no_args_is_help=True, rich_markup_mode=None
)

Texts = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders, as for `vetner extract`.")]
Labelled = Annotated[Path, typer.Argument(metavar="PATH", help=LABELLED_HELP)]
Parts = Annotated[list[Path], typer.Argument(metavar="PATH...", help=f"{LABELLED_HELP} Training data comes first.")]
ToOption = Annotated[Format | None, typer.Option("--to", "--format", case_sensitive=False, help="The format to write.")]
LossOption = Annotated[
    list[str] | None,
    typer.Option(metavar="KIND,...", help=f"What may be lost if the format cannot hold it: {', '.join(Loss)}."),
]
SchemeOption = Annotated[TagScheme | None, typer.Option(case_sensitive=False, help="CoNLL's tags. Default: bio.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, in full.")]


@app.command()
def clean(
    paths: Texts,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to write.")],
    column: ColumnOption = None,
    sheet: SheetOption = None,
    paragraphs: Annotated[bool, typer.Option("--paragraphs", help="Make each line of raw text a document.")] = False,
    similarity: Annotated[float, typer.Option(help="How alike near duplicates are, from 0.7 to 1.")] = 0.8,
    labeller: LabellerOption = None,
) -> None:
    """Remove markup, garbled characters and duplicates. Labels, if there are any, move with their text."""
    from vetner import corpus
    from vetner.cli.corpus_display import show_cleaned

    _spare(paths, [output])
    if output.suffix.lower() != ".jsonl":
        raise VetnerError(f"{output}: clean writes JSON Lines. Give an --output in .jsonl.")
    labelled = [path for path in paths if path != STDIN and holds_labels(path)]
    documents = [document for path in labelled for document in read_labelled(path, labeller=labeller or ())]
    with _raw([path for path in paths if path not in labelled], ReadOptions(column or (), sheet or ())) as texts:
        cleaned = corpus.clean(chain(documents, _counted(texts)), similarity=similarity, paragraphs=paragraphs)
    write_labelled(cleaned.documents, output)
    show_cleaned(cleaned)
    log.info("Wrote %d documents to %s, and removed %d.", len(cleaned.documents), output, len(cleaned.removed))
    texts.check()


@app.command()
def prelabel(
    paths: Texts,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The tasks, in .json. The config goes beside them.")],
    column: ColumnOption = None,
    sheet: SheetOption = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Keep only so many of the least certain.")] = None,
    add_label: Annotated[
        list[str] | None, typer.Option(metavar="LABEL,...", help="Labels of your own, to offer in the config.")
    ] = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Write a model's predictions as Label Studio tasks, least certain first, with their labelling config."""
    from vetner import corpus

    config = output.with_suffix(CONFIG_SUFFIX)
    _spare([*paths, *filter(None, [terms, model])], [output, config])
    extractor = vetner.load(model, terms=terms, threads=threads)
    with _raw(paths, ReadOptions(column or (), sheet or (), threads)) as texts:
        documents = corpus.prelabel(_counted(texts), extractor, output, limit=limit, add_labels=items(add_label))
    log.info("Wrote %d tasks to %s, and their labelling config to %s.", len(documents), output, config)
    texts.check()


@app.command()
def convert(
    path: Labelled,
    output: Annotated[Path, typer.Option(metavar="PATH", help="The file to write, or for brat the folder.")],
    to: ToOption = None,
    allow_loss: LossOption = None,
    scheme: SchemeOption = None,
    label_map: Annotated[list[str] | None, typer.Option(metavar="FROM=TO,...", help="Rename labels.")] = None,
    labeller: LabellerOption = None,
    offsets: Annotated[
        Offsets | None, typer.Option(case_sensitive=False, help="How a doccano file counts emoji and rare characters.")
    ] = None,
) -> None:
    """Write labelled data in another format. Without --to, the output's suffix decides."""
    from vetner import corpus

    form = format_of(output, to)
    _spare([path], [output])
    documents = read_labelled(path, labeller=labeller or (), offsets=offsets)
    documents = corpus.rename_labels(documents, pairs(items(label_map), "--label-map", "FROM=TO"))
    write_labelled(documents, output, form, allow_loss=allow_loss or (), scheme=scheme)
    log.info("Wrote %d documents to %s, as %s.", len(documents), output, form)


@app.command()
def split(
    path: Labelled,
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder for train, dev and test.")],
    ratio: Annotated[str, typer.Option(help="train:dev:test, such as 7:2:1, or train:test.")] = "6:2:2",
    seed: int = 0,
    to: ToOption = Format.JSONL,
    allow_loss: LossOption = None,
    scheme: SchemeOption = None,
    labeller: LabellerOption = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a split that is there.")] = False,
) -> None:
    """Split labelled data by document. Duplicates stay on one side."""
    from vetner import corpus

    parts = corpus.split(read_labelled(path, labeller=labeller or ()), ratio, seed=seed)
    _spare([path], corpus.split_files(output))
    corpus.write_split(
        parts, output, to or Format.JSONL, allow_loss=allow_loss or (), scheme=scheme, overwrite=overwrite
    )
    log.info("Wrote to %s: %s documents.", output, ", ".join(f"{name} {len(part)}" for name, part in parts.items()))


@app.command()
def stats(
    paths: Parts,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a chart, in .png, .svg or .pdf.")] = None,
    labeller: LabellerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count documents, sentences and characters, and entities by label."""
    from vetner import corpus
    from vetner.cli.corpus_display import show_statistics

    read = read_parts(paths, labeller=labeller or ())
    parts = {name: corpus.stats(documents) for name, documents in read.items()}
    whole = corpus.stats(d for part in read.values() for d in part) if len(parts) > 1 else next(iter(parts.values()))
    if plot:
        with needs_extra("train", "corpus stats --plot"):
            from vetner.corpus.plot import plot as draw
        _spare(paths, [plot])
        draw(parts, plot)
    if as_json:
        _print_json(whole.as_dict() | {"parts": {name: part.as_dict() for name, part in parts.items()}})
    else:
        show_statistics(whole, parts)


@app.command()
def agreement(
    first: Annotated[Path, typer.Argument(help=LABELLED_HELP)],
    second: Annotated[Path | None, typer.Argument(help="Default: compare the labellers within FIRST.")] = None,
    labeller: LabellerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two labellings of the same texts, and list where they differ."""
    from vetner import corpus
    from vetner.cli.corpus_display import show_agreement

    if second is None:
        result = corpus.labeller_agreement(read_labellings(first), labeller or ())
    else:
        result = corpus.agreement(*(read_labelled(path, labeller=labeller or ()) for path in (first, second)))
    if as_json:
        _print_json(result.as_dict())
    else:
        show_agreement(result)


@app.command()
def check(
    paths: Parts,
    rare: Annotated[int, typer.Option(min=1, help="A label with fewer entities than this is rare.")] = 10,
    labeller: LabellerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find bad spans, names with two labels, overlap between parts, and rare labels. An error gives status 1."""
    from vetner import corpus
    from vetner.cli.corpus_display import show_problems

    faults: list[str] = []
    parts = read_parts(paths, labeller=labeller or (), faults=faults)
    problems = [corpus.Problem("unreadable", *fault.split(": ", 1)) for fault in faults]
    problems += corpus.check(parts, rare=rare)
    if as_json:
        _print_json([{**problem._asdict(), "error": problem.is_error} for problem in problems])
    else:
        show_problems(problems)
    if any(problem.is_error for problem in problems):
        raise typer.Exit(1)


@contextmanager
def _raw(paths: list[Path], options: ReadOptions) -> Iterator[Inputs]:
    files = [file for path in paths for file in expanded(path)]
    with Progress(len(files), shown=True) as progress:
        yield Inputs([], files, options, progress)


def _counted(texts: Inputs) -> Iterator[Document]:
    for document in texts:
        yield document
        texts.progress.advance(len(document.text))


def _spare(inputs: list[Path], outputs: Iterable[Path]) -> None:
    """Refuse to write over an input, or a file in a folder of input."""
    for output in filter(Path.exists, outputs):
        places = [output.resolve(), *output.resolve().parents]
        if any(place.samefile(path) for path in filter(Path.exists, inputs) for place in places):
            raise VetnerError(f"{output} is also an input, and would be lost. Give another --output.")


def _print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
