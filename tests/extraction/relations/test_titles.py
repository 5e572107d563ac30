from dataclasses import replace

import pytest
from samples import marked

from vetner.extraction.relations import with_relations

BODY = "。起病很急。可用{土霉素|M}。"


def predicted(text):
    document = marked(text)
    return replace(document, entities=[replace(entity, score=0.9) for entity in document.entities])


@pytest.mark.parametrize(
    ("title", "disease"),
    [
        ("{羔羊|A}{腹泻|S}的综合防治", "羔羊腹泻"),
        ("\n## 1. {艾叶|M}巧治{羔羊|A}{腹泻|S}", "羔羊腹泻"),
        ("{母牛|A}{{乳房|B}肿胀|S}验方：水煎服", "母牛乳房肿胀"),
        ("烂薯喂{黄牛|A}易中毒", "中毒"),
    ],
)
def test_the_condition_that_a_title_treats_is_a_disease(title, disease):
    document = with_relations(predicted(title + BODY))
    head = document.relations[-1].head
    assert (head.label, head.text, document.text[head.start : head.end]) == ("disease", disease, disease)
    assert head in document.entities
    assert all(entity.label != "symptom" for entity in document.entities)
    assert with_relations(document) == document


@pytest.mark.parametrize(
    "title",
    [
        "{羔羊|A}{腹泻|S}",
        "{羔羊|A}{腹泻|S}是怎么回事",
        "{羔羊|A}{腹泻|S}的防治与{羊痘|D}",
        "防治{母羊|A}{流产|S}。有{习惯性流产|D}和{先兆性流产|D}",
        "烂薯喂{牛|A}易中毒。这叫{黑斑病甘薯中毒|D}",
        "已排除中毒",
    ],
)
def test_other_titles_keep_their_entities(title):
    document = predicted(title + BODY)
    assert with_relations(document).entities == document.entities


def test_entities_without_scores_are_taken_as_they_are():
    document = marked("{羔羊|A}{腹泻|S}的防治" + BODY)
    assert with_relations(document) == document
