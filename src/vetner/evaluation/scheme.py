"""Bringing two labelling schemes to common terms."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from vetner.document import Document
from vetner.errors import VetnerError

Key = tuple[int, int, str]


@dataclass(frozen=True)
class Scheme:
    """Applied alike to gold and predictions: rename labels, keep only some, and then keep only outermost spans."""

    label_map: Mapping[str, str] = field(default_factory=dict)
    labels: Collection[str] | None = None
    flat: bool = False

    def spans(self, document: Document) -> set[Key]:
        kept: set[Key] = set()
        covered = 0
        for entity in document.entities:
            label = self.label_map.get(entity.label, entity.label)
            if (self.labels is None or label in self.labels) and not (self.flat and entity.end <= covered):
                kept.add((entity.start, entity.end, label))
                covered = max(covered, entity.end)
        return kept

    def check(self, gold: Collection[str], model: Collection[str]) -> None:
        """Refuse settings whose scores would mean nothing, given the labels of each side."""
        sides = f"The gold data has {', '.join(sorted(gold)) or 'none'}; the model has {', '.join(sorted(model))}."
        for label in self.label_map:
            if label not in gold and label not in model:
                raise VetnerError(f"--label-map names {label!r}, which is not a label. {sides}")
        gold, model = ({self.label_map.get(label, label) for label in side} for side in (gold, model))
        for label in self.labels or ():
            if label not in gold | model:
                raise VetnerError(f"--labels names {label!r}, which is not a label after --label-map. {sides}")
        if gold and not gold & model:
            raise VetnerError(
                f"The gold data and the model share no label. {sides} Pair them with --label-map FROM=TO."
            )
