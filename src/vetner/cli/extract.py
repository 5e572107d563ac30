"""`vetner extract`."""

import io
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

import typer

from vetner import results
from vetner.cli.common import ColumnOption, ModelOption, SheetOption, TermsOption, ThreadsOption, needs_extra
from vetner.cli.inputs import STDIN, Inputs, expanded
from vetner.cli.progress import Progress
from vetner.cli.workers import extract_all
from vetner.document import Document
from vetner.errors import VetnerError
from vetner.files import atomic
from vetner.formats import ReadOptions
from vetner.results import Rows

log = logging.getLogger(__name__)


def extract(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Excel, CSV, Word, PDF, HTML, text, JSON Lines or picture files, or folders; - is standard input.",
        ),
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to read. May be repeated.")] = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The .xlsx, .csv, .html or .jsonl file to write.")
    ] = None,
    form: Annotated[
        Literal["jsonl", "table", "csv", "tsv", "xlsx", "html"] | None,
        typer.Option(
            "--format", case_sensitive=False, help="Default: by --output's name; table on a terminal; else jsonl."
        ),
    ] = None,
    rows: Annotated[
        Rows | None, typer.Option(case_sensitive=False, help="What a row of xlsx or CSV is. Default: records.")
    ] = None,
    relations: Annotated[bool, typer.Option("--relations", help="Also tie entities to their diseases.")] = False,
    threads: ThreadsOption = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on. --output is then a folder.")
    ] = None,
) -> None:
    """Find the entities in text, tables and documents."""
    if not paths and not text:
        if sys.stdin.isatty():
            raise VetnerError('There is nothing to read. Give a file, or a text like --text "病牛瘤胃臌气".')
        paths = [STDIN]
    files = [file for path in paths or () for file in expanded(path)]
    read_options = ReadOptions(column or (), sheet or (), threads)
    if cluster is not None:
        if not output or results.format_of(output) or form not in (None, "jsonl") or rows:
            raise VetnerError(
                "--cluster writes JSON Lines to a folder. Give --output a folder's name, and no --format or --rows."
            )
        with needs_extra("cluster", "extract --cluster"):
            from vetner.cli.cluster import Model, extract_on_cluster
        from vetner.cli.shards import Shards

        shards = Shards(output, paths or [])
        with Progress(len(files), shown=True) as progress:
            inputs = Inputs(text or [], files, read_options, progress)
            extract_on_cluster(cluster, inputs, Model(model, terms, relations), shards)
        return
    if output and output.is_dir():
        raise VetnerError(f"{output} is a folder. Give --output a file's name, such as {output / '结果.xlsx'}.")
    if output and output.exists() and any(file.exists() and output.samefile(file) for file in [*files, terms or STDIN]):
        raise VetnerError(f"{output} is also an input, and would be lost. Give another --output.")
    on_terminal = output is None and sys.stdout.isatty()
    chosen = _format(form, output, rows, on_terminal)
    if relations and (chosen == "html" or rows not in (None, Rows.RELATIONS)):
        raise VetnerError("This output has no place for relations. Write JSON Lines, or a spreadsheet without --rows.")
    relations = relations or rows is Rows.RELATIONS
    rows = Rows.RELATIONS if relations else rows
    load_options = {"model": model, "terms": terms, "relations": relations}

    with _opened(output) as stream, Progress(len(files), shown=not on_terminal) as progress:
        inputs = Inputs(text or [], files, read_options, progress)
        with closing(extract_all(inputs, load_options, threads, progress.advance)) as documents:
            if chosen == "table":
                _show(documents, stream if output else None)
            else:
                results.write(documents, stream, chosen, rows or Rows.RECORDS)
    if output:
        log.info("Wrote the results of %s records to %s.", f"{inputs.count:,}", output)
    inputs.check()


def _format(asked: str | None, output: Path | None, rows: Rows | None, on_terminal: bool) -> str:
    named = results.format_of(output) if output else None
    if asked and named and asked != named:
        raise VetnerError(f"{output} is named as {named}, but --format is {asked}. Change one of them.")
    form = asked or named or ("table" if on_terminal else "jsonl")
    if form == "xlsx" and on_terminal:
        raise VetnerError("A terminal cannot show a workbook. Add --output 结果.xlsx.")
    if rows and form not in ("xlsx", "csv", "tsv"):
        raise VetnerError("--rows is for spreadsheets. Add --output 结果.xlsx, or --format csv.")
    return form


def _show(documents: Iterable[Document], stream: BinaryIO | None) -> None:
    from vetner.cli.display import show_documents

    if stream is None:
        show_documents(documents, sys.stdout)
    else:
        with io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="\n") as text:
            show_documents(documents, text)


@contextmanager
def _opened(output: Path | None) -> Iterator[BinaryIO]:
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with atomic(output) as scratch, scratch.open("wb") as stream:
            if output.is_file():
                output.open("ab").close()  # if Excel has it open, say so before the work and not after
            yield stream
