"""Text and what was found in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span. Offsets count code points: `document.text[start:end] == text`."""

    start: int
    end: int
    label: str
    text: str
    # Not compared: its last digits depend on the order of floating-point sums, and so on the batch.
    score: float | None = field(default=None, compare=False)
    concept: str | None = None
    negated: bool = False
    hypothetical: bool = False


@dataclass(frozen=True, slots=True)
class Relation:
    """A fact that links two entities. Gold data may give only their texts."""

    head: Entity | str
    relation: str
    tail: Entity | str


@dataclass(frozen=True, slots=True)
class Source:
    """Where a document was read. Rows and pages count from 1, as the user's own programs show them."""

    file: str
    sheet: str | None = None
    row: int | None = None
    page: int | None = None
    # For a record of a table: each column that was read, with the start and end of its cell in the document's text.
    columns: Mapping[str, tuple[int, int]] | None = field(default=None, hash=False)

    def __str__(self) -> str:
        return ":".join([str(part) for part in (self.file, self.sheet, self.row, self.page) if part is not None])


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its entities, ordered by start, outer before inner."""

    text: str
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    id: str | int | None = None
    # The other fields of a JSON Lines record, or the cells of a table's row, which are written back as they came.
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # Where it was read, as `file:line`, for messages.
    origin: str | None = field(default=None, compare=False, repr=False)
    source: Source | None = field(default=None, compare=False, repr=False)
    # Gold data lists its relations, so that having none is a label too.
    lists_relations: bool = field(default=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "entities", tuple(sorted(self.entities, key=lambda e: (e.start, -e.end))))
