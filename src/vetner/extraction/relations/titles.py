"""The disease of a title in which the model found none."""

import re
from dataclasses import replace

from vetner.document import Document, Entity
from vetner.extraction.relations.clauses import Clause
from vetner.extraction.relations.mentions import LEAST_SCORE
from vetner.labels import standard_label
from vetner.lexicon.concepts import default_concepts
from vetner.text.fold import fold

TITLE_LENGTH = 24

_CONDITION = re.compile(
    "|".join(
        (
            # 仔猪腹泻的防治, 奶牛血乳验方
            "AS(?=的?(?:综合|[中西]兽?[药医]|[原病]因[与及和])?(?:[防诊]治|治疗|防控|疗法|[验偏药]方|土办法)|的T)",
            # 巧治夏季鸡腹泻
            "(?:(?<=[防治疗])|(?<=[防治][春夏秋冬]季))AS(?!.*[SM])",
            # 烂薯喂牛易中毒
            "(?<=[A易防治])中毒|中毒(?=的?(?:[防诊]治|治疗|解救|急救))",
        )
    )
)


def with_titled_disease(document: Document, first: Clause) -> Document:
    """The document with the condition that its title sets out to treat as a disease, in place of an animal and a sign.

    Entities without a score were not found by a model, and are taken as they are.
    """
    title = first.outline.partition(":")[0]
    is_title = len(title) <= TITLE_LENGTH and (first.stands_alone or title != first.outline)
    if not (is_title and "D" not in title and (match := _CONDITION.search(title))):
        return document
    if all(entity.score is None for entity in document.entities):
        return document
    start, end = (
        first.start + place + sum(len(entity.text) - 1 for i, entity in first.entities.items() if i < place)
        for place in match.span()
    )
    name = document.text[start:end]
    parts = [entity for place, entity in first.entities.items() if match.start() <= place < match.end()]
    # The text may have better names: 习惯性流产 and 先兆性流产 under 防治猪流产, or any poisoning under a bare 中毒.
    diseases = {entity.text for entity in document.entities if standard_label(entity.label) == "disease"}
    condition, score, enough = (parts[-1].text, parts[-1].score, 2) if parts else (name, LEAST_SCORE, 1)
    if sum(condition in disease for disease in diseases) >= enough:
        return document
    disease = Entity(start, end, "disease", name, score, default_concepts().link(fold(name), "disease"))
    return replace(document, entities=(disease, *(entity for entity in document.entities if entity not in parts)))
