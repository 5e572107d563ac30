import pytest
from samples import found

import vetner


@pytest.fixture
def load(tmp_path):
    def load(content, encoding="utf-8"):
        (tmp_path / "terms.csv").write_text(content, encoding)
        return vetner.load(terms=tmp_path / "terms.csv", threads=1)

    return load


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("晨光一号,medicine,氟苯尼考\n腹泻,block\n", "utf-8-sig"),
        ("Term;Label;Concept\r\n晨光一号;Medicine;氟苯尼考\r\n;;\r\n腹泻;BLOCK;\r\n", "gbk"),
        ("本场用药表\n\n类型\t名称\t标准名\t备注\n药物\t晨光一号\t氟苯尼考\t新\n屏蔽\t腹泻\n", "utf-16"),
        ('"晨光一号\n",medicine,氟苯尼考\n腹泻,block', "utf-8"),
        ("晨光一号，药物，氟苯尼考\n腹泻，-", "gbk"),
    ],
)
def test_terms_are_added_and_blocked(load, content, encoding):
    entities = load(content, encoding)("腹泻，禁用晨光一号。").entities
    assert [(e.text, e.label, e.concept, e.negated) for e in entities] == [("晨光一号", "medicine", "氟苯尼考", True)]


def test_a_term_matches_whatever_follows_it(load):
    extractor = load("晨光Ⅰ号,medicine")
    for after in ["", *"片素病的。 a1🐷\n"]:
        assert ("晨光i号", "medicine") in found(extractor(f"注射晨光i号{after}"))


def test_a_term_nests_as_the_guide_allows_and_splits_no_listed_name_or_latin_word(load):
    extractor = load("猪瘟,disease\n乳房,body_part\nDA,disease")
    assert found(extractor("确诊为非洲猪瘟")) == [("非洲猪瘟", "disease")]
    assert found(extractor("确诊为乳房炎")) == [("乳房炎", "disease"), ("乳房", "body_part")]
    assert ("da", "disease") not in found(extractor("today"))


def test_a_users_concept_joins_the_one_that_vetner_knows(load):
    assert load("二号病,disease,蓝耳病")("得了二号病").entities[0].concept == "猪繁殖与呼吸综合征"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("猪瘟,diseas", "Did you mean 'disease'"),
        ("猪瘟", "no label"),
        (",disease", "no term"),
        ('"猪瘟,disease', "quotation"),
        ("牛,disease", "earlier"),
    ],
)
def test_a_bad_line_is_named(load, line, message):
    with pytest.raises(vetner.VetnerError, match=rf"terms\.csv:2: .*{message}"):
        load(f"牛,animal\n{line}\n")
