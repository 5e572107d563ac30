"""The eight labels of the livestock scheme. Models that users train may have any others."""

from typing import NamedTuple


class Label(NamedTuple):
    name: str
    code: str
    chinese: str


LIVESTOCK_LABELS = (
    Label("disease", "D", "疾病"),
    Label("symptom", "S", "症状"),
    Label("medicine", "M", "药物"),
    Label("pathogen", "P", "病原"),
    Label("category", "C", "疾病类别"),
    Label("animal", "A", "动物"),
    Label("body_part", "B", "部位"),
    Label("control", "T", "防控措施"),
)

# (outer, inner), as the labelling guide allows.
NESTINGS = {("symptom", "body_part"), ("disease", "body_part"), ("disease", "pathogen")}

# The characters by which a name tells its species.
SPECIES = "猪牛羊鸡鸭鹅兔马驴犬猫鸽鹿"

# The relation that leads from a disease to an entity of each label.
RELATIONS = {
    "symptom": "has_symptom",
    "pathogen": "caused_by",
    "medicine": "treated_with",
    "control": "controlled_by",
    "animal": "affects",
    "category": "is_a",
}

RELATION_NAMES = dict(zip(RELATIONS.values(), ("症状", "病原", "用药", "防控措施", "易感动物", "类别"), strict=True))

# The livestock label that a model's label stands for: it may be the Chinese name.
STANDARD_LABELS = {name: label for label in LIVESTOCK_LABELS for name in (label.name, label.chinese)}


def standard_label(label: str) -> str | None:
    return STANDARD_LABELS[label].name if label in STANDARD_LABELS else None
