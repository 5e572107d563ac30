"""Writing labelled data in any format, with no loss that was not asked for."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.files import atomic
from vetner.formats import brat, conll, doccano, inline, jsonl, label_studio, losses
from vetner.formats.conll import TagScheme
from vetner.formats.losses import Loss, Reduction

CONFIG_SUFFIX = ".config.xml"


class Format(StrEnum):
    JSONL = "jsonl"
    LABEL_STUDIO = "label-studio"
    DOCCANO = "doccano"
    BRAT = "brat"
    CONLL = "conll"
    INLINE = "inline"


@dataclass(frozen=True)
class _Traits:
    suffix: str
    lacks: dict[Loss, Reduction]
    links: bool = False  # its relations join two mentions
    plain: bool = False  # it has no escapes, for blanks in labels or for what a text file does not keep


_UNLINKED = {Loss.RELATIONS: losses.without_unlinked_relations}
_BARE = {Loss.SCORES: losses.unscored, Loss.FIELDS: losses.without_fields}
_TRAITS = {
    Format.JSONL: _Traits(".jsonl", {}),
    Format.LABEL_STUDIO: _Traits(".json", {**_UNLINKED, Loss.SCORES: losses.without_concepts}, links=True),
    Format.DOCCANO: _Traits(
        ".jsonl", {Loss.NEGATION: losses.affirmed, **_UNLINKED, Loss.SCORES: losses.unscored}, links=True
    ),
    Format.BRAT: _Traits("", {**_UNLINKED, **_BARE}, links=True, plain=True),
    Format.CONLL: _Traits(
        ".conll",
        {
            Loss.CROSSING: losses.uncrossed,
            Loss.NESTING: losses.flat,
            Loss.NEGATION: losses.affirmed,
            Loss.RELATIONS: losses.without_relations,
            **_BARE,
            Loss.LINES: losses.by_line,
        },
        plain=True,
    ),
    Format.INLINE: _Traits(".txt", {Loss.CROSSING: losses.uncrossed, Loss.MENTIONS: losses.without_mentions, **_BARE}),
}
_BY_SUFFIX = {".jsonl": Format.JSONL, ".json": Format.LABEL_STUDIO, ".conll": Format.CONLL} | {
    f".{scheme}": Format.CONLL for scheme in TagScheme
}


def write_labelled(
    documents: Iterable[Document],
    path: str | PathLike[str],
    to: str | None = None,
    *,
    allow_loss: str | Collection[str] = (),
    scheme: str | None = None,
) -> None:
    """Write in the format `to`, or the one that the suffix implies. Nothing is lost unless `allow_loss` names it.

    brat is a new folder, and Label Studio's config goes beside its tasks. `scheme` is for CoNLL's tags.
    """
    path = Path(path)
    form = format_of(path, to)
    fitted = fit(documents, form, allow_loss)
    if scheme and form is not Format.CONLL:
        raise VetnerError(f"Only CoNLL has a tag scheme, and this is {form}. Leave --scheme out, or give --to conll.")
    match form:
        case Format.JSONL:
            has_relations = any(document.relations for document in fitted)
            write_text(path, (jsonl.write(document, mark_unlabelled=has_relations) + "\n" for document in fitted))
        case Format.LABEL_STUDIO:
            write_tasks(map(label_studio.task, fitted), label_studio.config(fitted), path)
        case Format.DOCCANO:
            write_text(path, doccano.write(fitted))
        case Format.BRAT:
            _write_folder(path, brat.write(fitted))
        case Format.CONLL:
            implied = path.suffix[1:].lower()
            tags = _member(TagScheme, scheme or (implied if implied in TagScheme else "bio"), "--scheme")
            write_text(path, (conll.write(document, tags) for document in fitted))
        case Format.INLINE:
            write_text(path, (inline.write(document, number) for number, document in enumerate(fitted, 1)))


def format_of(path: Path, to: str | None) -> Format:
    form = _member(Format, to, "--to") if to else _BY_SUFFIX.get(path.suffix.lower())
    if form is None:
        raise VetnerError(f"{path}: its name does not imply a format. Give --to, with one of {', '.join(Format)}.")
    return form


def suffix_of(form: Format) -> str:
    return _TRAITS[form].suffix


def fit(documents: Iterable[Document], form: Format, allow_loss: str | Collection[str] = ()) -> list[Document]:
    """The documents as the format can hold them. One refusal lists all that would be lost without leave."""
    traits = _TRAITS[form]
    names = re.findall(r"[^\s,，]+", allow_loss if isinstance(allow_loss, str) else ",".join(allow_loss))
    allowed = {_member(Loss, name, "--allow-loss") for name in names}
    fitted = list(map(losses.linked, documents) if traits.links else documents)
    refused: dict[Loss, str] = {}
    for loss, reduce in traits.lacks.items():
        reduced = list(map(reduce, fitted))
        hit = [document for document, result in zip(fitted, reduced, strict=True) if result is not None]
        if hit and loss not in allowed:
            refused[loss] = f"{loss}, in {len(hit)} of the documents, first {_place(hit[0])}: {losses.MEANINGS[loss]}"
        fitted = [one for old, new in zip(fitted, reduced, strict=True) for one in ([old] if new is None else new)]
    if refused:
        raise VetnerError(
            f"{form} cannot hold all of this data. To accept the loss, give --allow-loss "
            f"{','.join(loss for loss in Loss if loss in allowed or loss in refused)}; JSON Lines holds everything."
            + "".join(f"\n  {line}" for line in refused.values())
        )
    for document in fitted if traits.plain else ():
        with located(_place(document)):
            _check_plain(document, form)
    return fitted


def check_tasks_name(path: Path) -> None:
    if path.suffix.lower() != ".json":
        raise VetnerError(f"{path}: Label Studio imports tasks only from a .json file. Give such a name.")


def write_tasks(tasks: Iterable[dict[str, object]], config: str, path: Path) -> None:
    check_tasks_name(path)
    write_text(path, label_studio.write(tasks))
    write_text(path.with_suffix(CONFIG_SUFFIX), [config])


def write_text(path: Path, pieces: Iterable[str]) -> None:
    if path.is_dir():
        raise VetnerError(f"{path} is a folder. Give the name of a file to write.")
    # In JSON, the escape that stands for half of a surrogate pair is the right one.
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(pieces)


def _write_folder(path: Path, files: Iterator[tuple[str, str]]) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise VetnerError(f"{path} is already there, and may hold someone's labels. Give a new or empty folder.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        (folder := Path(scratch, path.name)).mkdir()
        for name, content in files:
            (folder / name).write_bytes(content.encode())
        if path.exists():
            path.rmdir()
        folder.rename(path)


def _check_plain(document: Document, form: Format) -> None:
    if found := re.search("[\0\ud800-\udfff]|\\A\ufeff", document.text):
        raise VetnerError(f"{form} cannot hold the character {found[0]!r}. Remove it with `vetner corpus clean`.")
    for name in {entity.label for entity in document.entities} | {r.relation for r in document.relations}:
        if len(name.split()) != 1:
            raise VetnerError(f"{form} cannot hold the blank in {name!r}. Rename it, with --label-map for a label.")


def _member[T: StrEnum](kind: type[T], name: str, option: str) -> T:
    try:
        return kind(name.lower())
    except ValueError:
        raise VetnerError(f"{option} was given {name!r}. Give one of {', '.join(kind)}.") from None


def _place(document: Document) -> str:
    return document.origin or f"the document {document.id or document.text[:20]!r}"
