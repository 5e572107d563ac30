"""Choosing a reader for labelled data."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from mimetypes import guess_file_type
from os import PathLike
from pathlib import Path

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import read_text
from vetner.formats import brat, conll, doccano, inline, label_studio, records
from vetner.formats.doccano import Offsets
from vetner.formats.labellers import Labelling, Standing, choose, grouped
from vetner.formats.sources import JSON_SUFFIXES, list_files

log = logging.getLogger(__name__)

_FORMATS = "JSON Lines, Label Studio JSON, doccano, brat, CoNLL or inline marks"
_PARTS = {"train": 0, "dev": 1, "val": 1, "valid": 1, "test": 2}


def read_labelled(
    path: str | PathLike[str], *, labeller: str | Sequence[str] = (), offsets: str | None = None
) -> list[Document]:
    """Read labelled data in any format, told apart by content, from a file or all the files in a folder.

    Where labellers disagree, `labeller` names whom to follow, in order, or `majority`. `offsets` says how a doccano
    file counts characters, where that is ambiguous: `utf-16` or `code-points`.
    """
    return choose(read_labellings(path, offsets=offsets), labeller)


def read_parts(
    paths: Sequence[str | PathLike[str]], *, labeller: str | Sequence[str] = (), faults: list[str] | None = None
) -> dict[str, list[Document]]:
    """Read the parts of a corpus, by name. One folder of nothing but train, dev and test stands for those."""
    chosen = list(map(Path, paths))
    if len(chosen) == 1 and (folder := chosen[0]).is_dir():
        entries = {folder / file.relative_to(folder).parts[0] for file in labelled_files(folder)}
        ranks = {entry: _PARTS.get(entry.name.split(".")[0].lower()) for entry in entries if entry.suffix != ".ann"}
        if len(ranks) > 1 and None not in ranks.values():
            chosen = sorted(entries, key=lambda entry: (ranks.get(entry) or 0, entry))
    names = [path.name.split(".")[0] for path in chosen]
    if len(set(names)) < len(names) or "" in names:
        names = list(map(str, chosen))
    return {
        name: choose(read_labellings(path, faults=faults), labeller) for name, path in zip(names, chosen, strict=True)
    }


def read_labellings(
    path: str | PathLike[str], *, offsets: str | None = None, faults: list[str] | None = None
) -> list[list[Labelling]]:
    """Each document's labellings. Given a list of `faults`, what cannot be read is noted there and passed over."""
    root = Path(path)
    counted = Offsets(offsets) if offsets else None
    labellings: list[Labelling] = []
    unlabelled: list[str] = []
    for file in labelled_files(root):
        # Each file of a folder may be by another labeller.
        source = file.relative_to(root).with_suffix("").as_posix() if root.is_dir() else ""
        with _noted(faults):
            if file.suffix.lower() == ".zip":
                raise VetnerError(f"{file}: this is an archive. Unpack it, and give the folder.")
            content = read_text(file)
            if file.suffix.lower() == ".ann":
                labellings.append(Labelling(brat.read(content, _brat_text(file), str(file)), source))
            elif file.suffix.lower() in JSON_SUFFIXES or records.recognises(content):
                seen: Counter[tuple[str, str]] = Counter()
                for origin, record in records.parse(content, str(file)):
                    with _noted(faults), located(origin):
                        found = _from_record(record, origin, source, counted, seen)
                        labellings += found
                        unlabelled += [] if found else [origin]
            else:
                reader = inline if inline.recognises(content) and not conll.recognises(content) else conll
                labellings += (Labelling(document, source) for document in reader.read(content, str(file)))
    if not labellings and not faults:
        if unlabelled:
            raise VetnerError(
                f"{path}: no task has an annotation; predictions and cancelled annotations are not labelled data. "
                "Submit the tasks in Label Studio, and export them as JSON."
            )
        raise VetnerError(f"{path}: it holds no documents. Give {_FORMATS}.")
    if unlabelled:
        log.warning("%s: this task has no annotation, so it is left out (%d such).", unlabelled[0], len(unlabelled))
    return grouped(labellings)


def labelled_files(path: Path) -> list[Path]:
    """The files that hold labels. For brat those are the `.ann` files; a folder's settings and notes are none."""
    files = list_files(path)
    if path.is_dir():
        files = [
            file
            for file in files
            if file.suffix.lower() == ".ann"
            or not re.fullmatch(r"(readme|licen[cs]e)(\.md|\.txt)?|.*\.(conf|xml)", file.name, re.IGNORECASE)
        ]
    return list(dict.fromkeys(_beside(file, ".ann") if file.suffix.lower() == ".txt" else file for file in files))


def holds_labels(path: Path) -> bool:
    """Whether a path is labelled data, and not raw text."""
    return any(map(_has_labels, labelled_files(path)))


def _has_labels(file: Path) -> bool:
    if file.suffix.lower() == ".ann":
        return True
    if guess_file_type(file)[0] not in (None, "text/plain") and file.suffix.lower() not in JSON_SUFFIXES:
        return False
    try:
        content = read_text(file)
        if records.recognises(content):
            _, record = next(records.parse(content, str(file)))
            return "entities" in record or label_studio.recognises(record) or doccano.recognises(record)
    except VetnerError:  # the reader of raw text says what is wrong with it
        return False
    return conll.recognises(content) or (inline.recognises(content) and bool(re.search(r"\|[^\s|{}]+\}", content)))


def _from_record(
    record: object, origin: str, source: str, offsets: Offsets | None, seen: Counter[tuple[str, str]]
) -> list[Labelling]:
    if isinstance(record, dict) and label_studio.recognises(record):
        # Two people's own installations both call their user 1.
        found = label_studio.read(record, origin, seen)
        return [one._replace(labeller=f"{source}/{one.labeller}") for one in found] if source else found
    if isinstance(record, dict) and doccano.recognises(record):
        document = doccano.read(record, origin, offsets)
        standing = Standing.LABELLED if document.entities else Standing.UNTOUCHED
        return [Labelling(document, source, standing, by_text="id" not in record)]
    return [Labelling(records.native(record, origin), source)]


def _beside(file: Path, suffix: str) -> Path:
    """The file of the same name with this suffix, if there is one, and else the file itself."""
    return next((other for other in map(file.with_suffix, (suffix, suffix.upper())) if other.is_file()), file)


def _brat_text(annotations: Path) -> str:
    if (file := _beside(annotations, ".txt")) == annotations:
        raise VetnerError(f"{annotations}: its text, {annotations.stem}.txt, is not beside it. Copy it there.")
    return read_text(file)


@contextmanager
def _noted(faults: list[str] | None) -> Iterator[None]:
    try:
        yield
    except VetnerError as error:
        if faults is None:
            raise
        faults.append(str(error))
