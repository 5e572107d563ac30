"""Choosing a reader for labelled data."""

from os import PathLike
from pathlib import Path

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.files import read_text
from vetner.formats import conll, inline, jsonl
from vetner.formats.sources import JSON_SUFFIXES, list_files


def read_labelled(path: str | PathLike[str]) -> list[Document]:
    """Read JSON Lines, inline marks or CoNLL, told apart by content, from a file or all the files in a folder."""
    documents: list[Document] = []
    for file in list_files(Path(path)):
        content = read_text(file)
        if file.suffix.lower() in JSON_SUFFIXES or jsonl.recognises(content):
            documents += jsonl.read(content, str(file))
        elif inline.recognises(content) and not conll.recognises(content):
            documents += inline.read(content, str(file))
        else:
            documents += conll.read(content, str(file))
    if not documents:
        raise VetnerError(f"{path}: it holds no documents. Give labelled JSON Lines, CoNLL or inline marks.")
    return documents
