import pytest

from vetner.lexicon.concepts import default_concepts
from vetner.text.fold import fold


def link(name, label):
    return default_concepts().link(fold(name), label)


@pytest.mark.parametrize(
    ("label", "concept", "names"),
    [
        ("disease", "猪繁殖与呼吸综合征", "蓝耳病 PRRS ｐｒｒｓ 仔猪蓝耳病"),
        ("disease", "瘤胃臌气", "瘤胃鼓气 留胃臌气 牛瘤胃臌气病 奶牛瘤胃股气"),
        ("disease", "乳房炎", "奶牛乳房炎 乳腺炎 奶山羊乳腺炎"),
        ("medicine", "多西环素", "强力霉素 盐酸多西环素可溶性粉 多西环素片"),
        ("medicine", "头孢噻呋", "注射用头孢噻呋钠 盐酸头孢噻呋注射液"),
        ("medicine", "青霉素", "青梅素 青霉素钾"),
        ("pathogen", "鲤疱疹病毒2型", "鲤疱疹病毒Ⅱ型 鲤疱疹病毒II型"),
        ("symptom", "腹泻", "拉稀 腹泄"),
        ("body_part", "肠黏膜", "肠粘膜"),
    ],
)
def test_names_of_one_thing_are_joined(label, concept, names):
    assert {name: link(name, label) for name in names.split()} == dict.fromkeys(names.split(), concept)


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("disease", "猪瘟 非洲猪瘟 牛瘟 鸭瘟"),
        ("disease", "猪流感 禽流感"),
        ("disease", "咽炎 眼炎"),
        ("disease", "乳房炎 隐性乳房炎"),
        ("medicine", "红霉素 氯霉素 土霉素"),
        ("medicine", "硫酸镁 硫酸钠 硫酸铜"),
        ("medicine", "乳酸 乳酸钠 乳酸钾"),
        ("medicine", "氯化钠 氯化钾"),
        ("symptom", "摇尾 咬尾"),
        ("body_part", "肺野 肺叶"),
    ],
)
def test_look_alikes_stay_apart(label, names):
    concepts = [link(name, label) or name for name in names.split()]
    assert len(set(concepts)) == len(concepts)


def test_unknown_names_and_labels_have_no_concept():
    assert link("牛蓝耳病", "disease") is None
    assert link("某某灵", "medicine") is None
    assert link("牛", "NAME") is None
