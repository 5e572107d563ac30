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
class Document:
    """A text with its entities, ordered by start, outer before inner."""

    text: str
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    id: str | int | None = None
    # The other fields of a JSON Lines record, which are written back as they came.
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # Where it was read, as `file:line`, for messages.
    origin: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "entities", tuple(sorted(self.entities, key=lambda e: (e.start, -e.end))))
