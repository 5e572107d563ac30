"""Statistics, agreement and checks."""

import pytest
from samples import documents

from vetner import Document, Entity, VetnerError
from vetner.corpus import agreement, check, stats


def test_statistics():
    result = stats(documents("{{肺|B}炎|D}。无{咳|S-}\nR 肺炎 | has_symptom | 咳", "{喘|S}{咳|S}"))
    assert (result.documents, result.sentences, result.characters, result.entities, result.nested) == (2, 3, 7, 5, 1)
    assert result.relations == {"has_symptom": 1}
    symptom = {"count": 3, "share": 0.6, "distinct": 2, "negated": 1, "hypothetical": 0, "examples": ["咳", "喘"]}
    assert next(iter(result.as_dict()["labels"].items())) == ("symptom", symptom)


def test_agreement_matches_texts_in_any_order():
    first = documents("{猪瘟|D}无{咳|S-}", "{牛|A}病了", "只有一份")
    result = agreement(first, documents("{牛|A}病了", "{猪|A}瘟无{咳|S}"))
    assert (result.documents, result.report.overall.f1, result.flags) == (2, pytest.approx(2 / 3), 0.5)
    # D D O S A O O against A O O S A O O: 5 of 7 agree, and chance gives (3*4 + 1*1 + 1*2) / 49.
    assert result.kappa == pytest.approx((5 / 7 - 15 / 49) / (1 - 15 / 49))
    assert [[[e.text for e in side] for side in sides] for _, *sides in result.differences] == [
        [["猪瘟"], ["猪"]],
        [["咳"], ["咳"]],
    ]
    with pytest.raises(VetnerError, match="no text in common"):
        agreement(first, documents("别的"))


def test_each_kind_of_problem_is_found():
    crossing = Document("猪瘟病", (Entity(0, 2, "disease", "猪瘟"), Entity(1, 3, "disease", "瘟病")), id="x")
    train = [*documents("{腹泻|S}了", "{腹泻|S}，{咳嗽，|S}", "是{腹泻|D}"), crossing]
    problems = check({"train": train, "test": documents("{腹泻|S}了！", "{牛|Animal}")}, rare=3)
    assert [(p.kind, p.place, p.is_error) for p in problems] == [
        ("crossing", "'x'", True),
        ("overlap", "sample:1", True),
        ("rare-label", "sample:3", False),
        ("span", "sample:3", False),
        ("two-labels", "sample:5", False),
    ]
    assert "'Animal' in train is 0" in problems[2].message
    assert "symptom 3, disease 1" in problems[4].message


def test_sound_data_has_no_problem():
    assert check(documents("{{肺|B}炎|D}", "{肺|B}大"), rare=1) == []
