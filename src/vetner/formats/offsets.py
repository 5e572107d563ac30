"""Checking a file's offsets against its text, and converting those of other conventions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, product

from vetner.document import Entity
from vetner.errors import VetnerError


def resolve_offsets(text: str, entities: list[Entity]) -> list[Entity]:
    """Return the entities with code-point offsets and their text, which may come in empty.

    Other conventions are converted only where every entity's own text proves one.
    """
    wrong = next((entity for entity in entities if not _fits(text, entity)), None)
    if wrong is None:
        return _with_text(text, entities)
    if all(entity.text for entity in entities):
        for spelling in (str, _without_blanks):
            for converted in _readings(text, entities):
                if all(_fits(text, entity, spelling) for entity in converted):
                    return _with_text(text, converted)
    if wrong.text:
        cause = f"hold {text[wrong.start : wrong.end]!r}, not the entity's text {wrong.text!r}"
    else:
        cause = f"are not a span of this text of {len(text)} characters"
    raise VetnerError(
        f"offsets {wrong.start} to {wrong.end} {cause}. Count characters from 0, with the end excluded. "
        'Inclusive ends and UTF-16 units are converted if every entity has its "text".'
    )


def utf16_offsets(text: str) -> list[int]:
    """The offset in UTF-16 units of each position in the text, its end included."""
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def _readings(text: str, entities: list[Entity]) -> Iterator[list[Entity]]:
    """The entities as each convention places them. Counting from 1 also stands for a byte-order mark."""
    plain = text.replace("\r\n", "\0\n")
    units: list[Iterable[int]] = [
        range(len(text) + 1),
        utf16_offsets(text),
        # The line ends were changed after labelling: from LF to CRLF, or back.
        accumulate((character != "\0" for character in plain), initial=0),
        accumulate((1 + (character == "\n") for character in text), initial=0),
    ]
    places = [{unit: position for position, unit in reversed(list(enumerate(offsets)))} for offsets in units]
    for first, place, inclusive in product((0, 1), places, (0, 1)):
        yield [
            replace(
                entity, start=place.get(entity.start - first, -1), end=place.get(entity.end - first + inclusive, -1)
            )
            for entity in entities
        ]


def _without_blanks(text: str) -> str:
    """Labelling tools trim, join or escape the blanks in their copy of an entity's text."""
    return "".join(text.replace("\\n", "").split())


def _fits(text: str, entity: Entity, spelling: Callable[[str], str] = str) -> bool:
    return 0 <= entity.start < entity.end <= len(text) and (
        not entity.text or spelling(entity.text) == spelling(text[entity.start : entity.end])
    )


def _with_text(text: str, entities: list[Entity]) -> list[Entity]:
    return [
        entity if entity.text == (held := text[entity.start : entity.end]) else replace(entity, text=held)
        for entity in entities
    ]
