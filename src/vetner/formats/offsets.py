"""Checking a file's offsets against its text, and converting those of other conventions."""

from dataclasses import replace
from itertools import accumulate

from vetner.document import Entity
from vetner.errors import VetnerError


def resolve_offsets(text: str, entities: list[Entity]) -> list[Entity]:
    """Return the entities with code-point offsets and their text, which may come in empty.

    Inclusive ends and UTF-16 units are converted only where every entity's own text proves the convention.
    """
    wrong = next((entity for entity in entities if not _fits(text, entity)), None)
    if wrong is None:
        return [replace(entity, text=text[entity.start : entity.end]) for entity in entities]
    if all(entity.text for entity in entities):
        units = accumulate((1 + (character > "\uffff") for character in text), initial=0)
        utf16 = {unit: position for position, unit in enumerate(units)}
        for positions in ({position: position for position in range(len(text) + 1)}, utf16):
            for inclusive in (0, 1):
                converted = [
                    replace(
                        entity, start=positions.get(entity.start, -1), end=positions.get(entity.end + inclusive, -1)
                    )
                    for entity in entities
                ]
                if all(_fits(text, entity) for entity in converted):
                    return converted
    if wrong.text:
        cause = f"hold {text[wrong.start : wrong.end]!r}, not the entity's text {wrong.text!r}"
    else:
        cause = f"are not a span of this text of {len(text)} characters"
    raise VetnerError(
        f"offsets {wrong.start} to {wrong.end} {cause}. Count characters from 0, with the end excluded. "
        'Inclusive ends and UTF-16 units are converted if every entity has its "text".'
    )


def _fits(text: str, entity: Entity) -> bool:
    return 0 <= entity.start < entity.end <= len(text) and entity.text in ("", text[entity.start : entity.end])
