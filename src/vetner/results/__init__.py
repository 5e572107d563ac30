"""Results, written for a program, a spreadsheet or a browser. A writer is imported once it is needed."""

from collections.abc import Iterable
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.files import atomic
from vetner.formats import jsonl

__all__ = ["Format", "Rows", "format_of", "save", "write"]


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"
    HTML = "html"


class Rows(StrEnum):
    """What each row of a spreadsheet stands for."""

    RECORDS = "records"
    ENTITIES = "entities"
    RELATIONS = "relations"
    COUNTS = "counts"


_SUFFIXES = {f".{form}": form for form in Format} | {".htm": Format.HTML}


def format_of(path: Path) -> Format | None:
    """The format that a file's name promises, if any."""
    if (suffix := path.suffix.lower()) in (".xls", ".xlsm", ".et", ".ods", ".doc", ".docx", ".pdf"):
        raise VetnerError(
            f"{path}: vetner does not write {suffix} files. End the name in .xlsx, .csv, .html or .jsonl."
        )
    return _SUFFIXES.get(suffix)


def save(documents: Iterable[Document], path: str | PathLike[str], rows: Rows | str = Rows.RECORDS) -> None:
    """Write a file in the format that its name gives, or else JSON Lines. It appears only once it is whole."""
    form = format_of(Path(path)) or Format.JSONL
    with atomic(Path(path)) as scratch, scratch.open("wb") as stream:
        write(documents, stream, form, rows)


def write(documents: Iterable[Document], stream: BinaryIO, form: Format | str, rows: Rows | str = Rows.RECORDS) -> None:
    """Write to an open binary file, with only a few documents in memory at a time."""
    form, rows = Format(form), Rows(rows)
    if form is Format.JSONL:
        for document in documents:
            stream.write(jsonl.write(document).encode() + b"\n")
    elif form is Format.HTML:
        from vetner.results.page import write_page

        write_page(documents, stream)
    else:
        from vetner.results import delimited, grids, xlsx

        make = {
            Rows.RECORDS: grids.record_rows,
            Rows.ENTITIES: grids.entity_rows,
            Rows.RELATIONS: grids.relation_rows,
            Rows.COUNTS: None,
        }[rows]
        with grids.tabulate(documents, make) as tables:
            if form is Format.XLSX:
                xlsx.write_xlsx(tables, stream)
            else:
                delimited.write_csv(tables[0], stream, "\t" if form is Format.TSV else ",")
