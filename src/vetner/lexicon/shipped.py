"""The names that ship with vetner, in `names/`. docs/lexicon.md describes the files."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vetner.lexicon.terms import Term
from vetner.text.fold import fold

FOLDER = Path(__file__).parent / "names"


class Concept(NamedTuple):
    label: str
    name: str
    folded_names: list[str]
    any_species: bool  # the disease is the same whichever species has it


def shipped_concepts() -> Iterator[Concept]:
    for path in sorted(FOLDER.glob("*.txt")):
        content = path.read_text("utf-8")
        label = path.stem.partition("-")[0]
        for line, folded in zip(content.split("\n"), fold(content).split("\n"), strict=True):
            if line and not line.startswith("#"):
                name = line.removeprefix("* ").partition(" | ")[0]
                yield Concept(label, name, folded.removeprefix("* ").split(" | "), line.startswith("* "))


def shipped_terms() -> list[Term]:
    return [Term(name, concept.label) for concept in shipped_concepts() for name in concept.folded_names]
