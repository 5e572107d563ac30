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
