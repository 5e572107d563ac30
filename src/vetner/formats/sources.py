"""Finding the files under a path, and choosing a reader for each."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.files import read_text
from vetner.formats import jsonl

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_UNREAD_SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx", ".doc", ".docx", ".pdf", ".htm", ".html", ".png", ".jpg", ".jpeg")


def read_texts(path: str | PathLike[str]) -> Iterator[Document]:
    """Read text to extract from: a document for each record of JSON Lines, or for each other file."""
    for file in list_files(Path(path)):
        suffix = file.suffix.lower()
        if suffix in _UNREAD_SUFFIXES:
            raise VetnerError(f"{file}: vetner does not read {suffix} files. Save the text as .txt or JSON Lines.")
        yield from parse_texts(read_text(file), str(file), is_json=suffix in JSON_SUFFIXES)


def parse_texts(content: str, name: str, *, is_json: bool = False) -> Iterator[Document]:
    if is_json or jsonl.recognises(content):
        yield from jsonl.read(content, name, labelled=False)
    else:
        yield Document(content, id=name, origin=name)


def list_files(path: Path) -> list[Path]:
    """The path itself or, for a folder, the files under it that are not hidden."""
    if not path.exists():
        raise VetnerError(f"{path}: there is no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise VetnerError(f"{path}: this folder holds no files. Check the path.")
    return sorted(files, key=Path.as_posix)
