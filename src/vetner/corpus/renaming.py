"""Giving labels other names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats.losses import with_entities


def rename_labels(documents: Sequence[Document], names: Mapping[str, str]) -> list[Document]:
    if not names:
        return list(documents)
    labels = {entity.label for document in documents for entity in document.entities}
    for old, new in names.items():
        if old not in labels or not new:
            raise VetnerError(f"{old!r} cannot become {new!r}. Give a new name to one of {', '.join(sorted(labels))}.")
    return [with_entities(d, lambda e: replace(e, label=names.get(e.label, e.label))) for d in documents]
