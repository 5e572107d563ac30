"""`vetner extract`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TextIO

import typer

import vetner
from vetner.cli.common import ModelOption, TermsOption, ThreadsOption
from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import atomic, decode
from vetner.formats import jsonl, read_texts
from vetner.formats.sources import list_files, parse_texts


class Format(StrEnum):
    JSONL = "jsonl"
    TABLE = "table"


def extract(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Text files, JSON Lines files or folders; - is standard input."),
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to read. May be repeated.")] = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    form: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="Default: table on a terminal, else jsonl.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")] = None,
    threads: ThreadsOption = None,
) -> None:
    """Find the entities in text."""
    if not paths and not text:
        if sys.stdin.isatty():
            raise VetnerError('There is nothing to read. Give a file, or a text like --text "病牛瘤胃臌气".')
        paths = [Path("-")]
    files = [file for path in paths or () for file in ([path] if str(path) == "-" else list_files(path))]
    if output:
        if output.exists() and any(
            file.exists() and output.samefile(file) for file in [*files, *filter(None, [terms])]
        ):
            raise VetnerError(f"{output} is also an input, and would be lost. Give another --output.")
        if output.suffix.lower() in (".csv", ".tsv", ".xls", ".xlsx", ".html"):
            raise VetnerError(f"{output}: vetner does not write {output.suffix} files. Give an --output in .jsonl.")

    documents = vetner.load(model, terms=terms, threads=threads).pipe(_read(files, text or []))
    with _opened(output) as stream:
        if form is Format.TABLE or (form is None and stream.isatty()):
            from vetner.cli.display import show_documents

            show_documents(documents, stream)
        else:
            stream.writelines(jsonl.write(document) + "\n" for document in documents)


def _read(files: list[Path], texts: list[str]) -> Iterator[Document]:
    yield from map(Document, texts)
    for file in files:
        if str(file) == "-":
            with located("standard input"):
                content = decode(sys.stdin.buffer.read())
            yield from parse_texts(content, "stdin")
        else:
            yield from read_texts(file)


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
    else:
        with (
            atomic(output) as scratch,
            scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file,
        ):
            yield file
