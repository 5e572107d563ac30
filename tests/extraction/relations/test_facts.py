"""Texts are in inline marks, so that these tests do not depend on the model."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import marked

import vetner
from vetner.extraction.relations import check_labels, stated_aliases, with_relations
from vetner.labels import RELATIONS


def facts(text):
    found = {}
    for relation in with_relations(marked(text)).relations:
        found.setdefault(relation.head.text, {})[relation.tail.text] = None
    return {head: " ".join(tails) for head, tails in found.items()}


def test_each_label_has_its_relation():
    document = marked(
        "{猪{链球菌|P}病|D}的防治\n本病是一种{传染病|C}，{仔猪|A}{{关节|B}肿大|S}。用{青霉素|M}，并{隔离|T}。"
    )
    assert [(r.head.text, r.relation, r.tail.text) for r in with_relations(document).relations] == [
        ("猪链球菌病", "caused_by", "链球菌"),
        ("猪链球菌病", "is_a", "传染病"),
        ("猪链球菌病", "affects", "仔猪"),
        ("猪链球菌病", "has_symptom", "关节肿大"),
        ("猪链球菌病", "treated_with", "青霉素"),
        ("猪链球菌病", "controlled_by", "隔离"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "两种病：一、{猪瘟|D}。1、症状。{便秘|S}。二、{猪丹毒|D}。1、症状。{疹块|S}。三、饲养管理。定期{消毒|T}。",
        "一、{猪瘟|D}\n可见{便秘|S}。\n二、{猪丹毒|D}\n可见{疹块|S}。\n三、饲养管理\n定期{消毒|T}。",
        "1、{猪瘟|D}。表现如下：1、不爱动。2、{便秘|S}。\n2、{猪丹毒|D}。可见{疹块|S}。",
        "## {猪瘟|D}\n\n### 症状\n\n{便秘|S}。\n\n## {猪丹毒|D}\n\n{疹块|S}。",
        "{猪瘟|D}是由病毒引起的。本病可见{便秘|S}。{猪丹毒|D}是由细菌引起的。本病可见{疹块|S}。",
        "{猪瘟|D}的症状是{便秘|S}，{猪丹毒|D}的症状是{疹块|S}。",
        "{猪瘟|D}与{猪丹毒|D}的鉴别。前者{便秘|S}，后者有{疹块|S}。",
        "{猪瘟|D}的防治。应与{猪丹毒|D}鉴别，后者有{疹块|S}。本病可见{便秘|S}。",
        "{猪瘟|D}的防治。鉴别诊断。{猪丹毒|D}多见于夏季，有{疹块|S}。防治。注意有没有{便秘|S}。",
        "{猪瘟|D}的防治。可继发{肺炎|D}。常见{便秘|S}。\n{猪丹毒|D}\n可见{疹块|S}。",
        "一、治{猪瘟|D}。病初{便秘|S}。二、治{猪丹毒|D}。另有一说。可见{疹块|S}。",
        "上接前页。甲{咳嗽|S}。乙。丙。丁。\n{猪瘟|D}\n可见{便秘|S}。\n{猪丹毒|D}\n可见{疹块|S}。",
    ],
)
def test_several_diseases_keep_their_own_signs(text):
    assert facts(text) == {"猪瘟": "便秘", "猪丹毒": "疹块"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{猪丹毒|D}的防治。{高热|S}，未见{腹泻|S-}。禁用{地塞米松|M-}。", {"猪丹毒": "高热"}),
        ("{高热|S}，排除{猪瘟|D-}。", {}),
        ("一例报告。{高热|S}。起初以为是{感冒|D}。确诊为{猪丹毒|D}。用{青霉素|M}。", {"猪丹毒": "高热 青霉素"}),
        ("{高热|S}，是不是{猪瘟|D?}？", {"猪瘟": "高热"}),
        ("{高热|S}\n{猪丹毒|D}\n{青霉素|M}", {"猪丹毒": "高热 青霉素"}),
        ("{鹅绦虫病|D}的防治。{绦虫病|D}又叫{带虫病|D}。{带虫病|D}可见{消瘦|S}。", {"鹅绦虫病": "消瘦"}),
        ("{鸡白痢|D}\n{糊肛|S}。\n{犊牛白痢|D}\n{脱水|S}。", {"鸡白痢": "糊肛", "犊牛白痢": "脱水"}),
        ("{猪瘟|D}的防治。{青霉素|M}无效，可用{高免血清|M}。{牛|A}不感染。", {"猪瘟": "高免血清"}),
        ("治疗{乳房炎|D}用{青霉素|M}，治疗{肺炎|D}用{土霉素|M}。", {"乳房炎": "青霉素", "肺炎": "土霉素"}),
        ("治疗{乳房炎|D}用{青霉素|M}。治疗{肺炎|D}用{土霉素|M}。", {"乳房炎": "青霉素", "肺炎": "土霉素"}),
        ("{吡喹酮片|M}\n【适应证】用于{绦虫病|D}。\n【不良反应】偶见{呕吐|S}。", {"绦虫病": "吡喹酮片"}),
        ("冬季管理。要{消毒|T}。要{驱虫|T}。草要铡短。注意{保温|T}，以防{感冒|D}。再{消毒|T}。", {"感冒": "保温"}),
        ("{猪瘟|D}的防治。防治方法：防止发生{肺炎|D}。可用{高免血清|M}。", {"猪瘟": "高免血清"}),
        (
            "问答。多数是{猪痘|D}。这是常见病。鉴别。{湿疹|D}不传染。{疥癣|D}则{剧痒|S}。防治。涂{碘甘油|M}。",
            {"猪痘": "碘甘油", "疥癣": "剧痒"},
        ),
        ("说明。本品味苦。可溶于水。用于{绦虫病|D}。内服，{羊|A}每次1克。", {"绦虫病": "羊"}),
        ("问答。甲。乙。丙。可能是{肺炎|D}。要抓紧。打{土霉素|M}。", {"肺炎": "土霉素"}),
        ("春管。甲。乙。丙。为防止{消瘦|S}的{缺铁症|D}，注射{铁剂|M}。", {"缺铁症": "消瘦 铁剂"}),
        ("春管。甲。乙。丙。易发{感冒|D}。另用{磺胺|M}预防{球虫病|D}。", {"球虫病": "磺胺"}),
        ("{猪瘟|D}的防治。应与{{链球菌|P}病|D}鉴别。", {"链球菌病": "链球菌"}),
        (
            "{羔羊|A}与{种羊|A}的常见病\n一、{痢疾|D}\n{脱水|S}。\n二、{羊痘|D}\n{丘疹|S}。",
            {"痢疾": "脱水", "羊痘": "丘疹"},
        ),
        ("", {}),
    ],
)
def test_facts(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "验方两则。{麻黄|M}10克。水煎灌服，主治{感冒|D}。取{大黄|M}30克。研末，给患{积食|D}的喂下。",
        "草药。{麻黄|M}。味辛。可治{感冒|D}。{大黄|M}。味苦。用于{积食|D}。",
        "验方两则。先说第一个，主治{感冒|D}。取{麻黄|M}10克。再一个，主治{积食|D}。取{大黄|M}30克。",
    ],
)
def test_a_remedy_may_come_before_or_after_its_disease(text):
    assert facts(text) == {"感冒": "麻黄", "积食": "大黄"}


def test_a_doubtful_disease_opens_no_section():
    document = marked("{猪瘟|D}的防治\n1.{安瘟|D}拌料\n另用{高免血清|M}。")
    entities = [replace(e, score=score) for e, score in zip(document.entities, (0.9, 0.3, 0.9), strict=True)]
    (relation,) = with_relations(replace(document, entities=entities)).relations
    assert relation.head.text == "猪瘟"


def test_labels_may_be_chinese():
    (relation,) = with_relations(marked("{猪瘟|疾病}可见{便秘|症状}。")).relations
    assert (relation.head.text, relation.relation, relation.tail.text) == ("猪瘟", "has_symptom", "便秘")


def test_a_doubtful_entity_is_left_out():
    document = marked("{猪瘟|D}可见{便秘|S}、{高热|S}。")
    entities = [replace(e, score=score) for e, score in zip(document.entities, (0.4, 0.2, 0.9), strict=True)]
    assert [r.tail.text for r in with_relations(replace(document, entities=entities)).relations] == ["高热"]


def test_stated_aliases():
    document = marked("{猪丹毒|D}俗称{打火印|D}，应与{猪瘟|D}鉴别。")
    assert [(name.text, alias.text) for name, alias in stated_aliases(document)] == [("猪丹毒", "打火印")]


def test_a_model_without_diseases_is_refused():
    with pytest.raises(vetner.VetnerError, match="it has NAME, ORG"):
        check_labels(["ORG", "NAME"])


MARKS = ["{猪瘟|D}", "{肺炎|D}", "{感冒|D-}", "{病|D}", "{咳嗽|S}", "{腹泻|S-}", "{青霉素|M}", "{猪|A}", "{玉米|饲料}"]
WORDS = [
    "。",
    "；",
    "，",
    "：",
    "\n",
    " ",
    "一、",
    "1.",
    "（2）",
    "【",
    "本病",
    "又称",
    "、",
    "后者",
    "治疗",
    "诊断为",
    "D",
    "🐷",
]


@given(st.lists(st.sampled_from(MARKS + WORDS), max_size=30).map("".join))
def test_relations_link_affirmed_entities_of_the_document(text):
    document = with_relations(marked(text))
    assert len(set(document.relations)) == len(document.relations)
    for relation in document.relations:
        assert {relation.head, relation.tail} <= {entity for entity in document.entities if not entity.negated}
        assert (relation.head.label, relation.relation) == ("disease", RELATIONS[relation.tail.label])


def test_relations_come_only_when_asked_for(extractor):
    text = "猪丹毒是由猪丹毒杆菌引起的传染病。"
    document = vetner.load(relations=True, threads=1)(text)
    assert ("猪丹毒", "caused_by", "猪丹毒杆菌") in [(r.head.text, r.relation, r.tail.text) for r in document.relations]
    assert extractor(text) == replace(document, relations=())
