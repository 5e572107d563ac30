"""Splitting a corpus by document."""

import random
import re
from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path

from vetner.corpus.repeats import repeats
from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats.conversion import Format, fit, format_of, suffix_of, write_labelled

_PARTS = {2: ("train", "test"), 3: ("train", "dev", "test")}


def split(documents: Sequence[Document], ratio: str = "6:2:2", *, seed: int = 0) -> dict[str, list[Document]]:
    """Split into train, dev and test, or for a ratio of two numbers into train and test.

    Documents that repeat one another stay together. The order of the input does not matter, and each part keeps it.
    """
    shares = _shares(ratio)
    groups = _groups(documents)
    if len(groups) < len(shares):
        raise VetnerError(
            f"{len(shares)} parts take at least as many distinct documents, and there are {len(groups)}. "
            "Add more, or cut long texts before labelling, with `vetner corpus clean --paragraphs`."
        )
    random.Random(seed).shuffle(groups)
    # Large groups go first, so that single documents can make the counts come out right.
    groups.sort(key=len, reverse=True)
    parts: dict[str, list[int]] = {name: [] for name in shares}
    for position, group in enumerate(groups):
        empty = [name for name, part in parts.items() if not part]
        open_parts = empty if len(empty) == len(groups) - position else list(parts)
        name = min(open_parts, key=lambda name: (len(parts[name]) + len(group) / 2) / shares[name])
        parts[name] += group
    return {name: [documents[position] for position in sorted(part)] for name, part in parts.items()}


def write_split(
    parts: Mapping[str, Sequence[Document]],
    folder: str | PathLike[str],
    to: str = "jsonl",
    *,
    allow_loss: str | Collection[str] = (),
    scheme: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write each part under its name. The parts of an earlier split go, since they would overlap with these."""
    folder = Path(folder)
    form = format_of(folder, to)
    earlier = split_files(folder)
    if earlier and (not overwrite or any(map(Path.is_dir, earlier))):
        remedy = "remove it" if any(map(Path.is_dir, earlier)) else "--overwrite"
        raise VetnerError(f"{earlier[0]} is already there. Give another --output, or {remedy}.")
    fit((document for part in parts.values() for document in part), form, allow_loss)  # refuse before any is written
    paths = {folder / f"{name}{suffix_of(form)}": part for name, part in parts.items()}
    for path, part in paths.items():
        write_labelled(part, path, form, allow_loss=allow_loss, scheme=scheme)
    for stale in set(earlier) - paths.keys():
        stale.unlink()


def split_files(folder: Path) -> list[Path]:
    """What a split has written in the folder."""
    names = dict.fromkeys(f"{part}{suffix_of(form)}" for part in _PARTS[3] for form in Format)
    return [folder / name for name in names if (folder / name).exists()]


def _shares(ratio: str) -> dict[str, float]:
    numbers = [number.strip() for number in re.split("[:：/,，]", ratio)]
    if len(numbers) not in _PARTS or not all(re.fullmatch(r"\d*\.?\d+", n) and float(n) for n in numbers):
        raise VetnerError(f"The ratio is {ratio!r}. Write train:dev:test like 7:2:1, or train:test like 8:2.")
    return dict(zip(_PARTS[len(numbers)], map(float, numbers), strict=True))


def _groups(documents: Sequence[Document]) -> list[list[int]]:
    order = sorted(range(len(documents)), key=lambda position: documents[position].text)
    parents = list(range(len(order)))

    def root(member: int) -> int:
        while parents[member] != member:
            parents[member] = member = parents[parents[member]]
        return member

    for member, earlier in enumerate(repeats(documents[position].text for position in order)):
        for other in earlier:
            parents[root(member)] = root(other)
    groups: dict[int, list[int]] = {}
    for member, position in enumerate(order):
        groups.setdefault(root(member), []).append(position)
    return list(groups.values())
