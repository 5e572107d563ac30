import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, documents, found

from vetner import Document, Entity, Relation
from vetner.corpus import clean, read_labelled

ARTICLE = (ROOT / "examples" / "swine-erysipelas.txt").read_text("utf-8").strip()
SENTENCE = "病猪体温升高，精神沉郁。"


@pytest.mark.parametrize(
    ("dirty", "expected"),
    [
        ('<p class="a">猪<b>瘟</b>&nbsp;&lt;1%</p><script>a<b</script><!-- x --><P>腹泻<br/>', "猪瘟 <1%\n腹泻"),
        ("## **猪瘟**![图](a.png)见[手册](https://a.cn/b)", "猪瘟见手册"),
        ("\u3000\u3000猪\u200b瘟锟斤拷\ufffd\x07(cid:12)\r\n\r\n腹泻\t咳嗽\n", "猪瘟\n腹泻 咳嗽"),
        (SENTENCE.encode().decode("latin-1"), SENTENCE),
        ("猪瘟".encode().decode("cp1252"), "猪瘟"),
        ("病猪体温升高".encode().decode("gb18030"), "病猪体温升高"),
        ("鐥呯尓浣撴俯鍗囬珮銆€", "病猪体温升高"),
    ],
)
def test_markup_and_garbled_characters_go(dirty, expected):
    assert clean([dirty]).documents[0].text == expected


@pytest.mark.parametrize(
    "text", ["P<0.05，pH>7", "<A型>口蹄疫", "3#舍 2*3*4 A&B;", "[注](见上)", "👨\u200d⚕️豬丹毒４１℃", "烫伤", "a<b，c>d"]
)
def test_text_that_only_looks_like_noise_stays(text):
    assert clean([text]).documents[0].text == text


def test_clean_prose_is_left_as_it_is():
    corpus = read_labelled(ROOT / "corpus" / "dev")
    assert [d.text.split() for d in clean(corpus).documents] == [d.text.split() for d in corpus]


def test_duplicates_go_and_say_what_they_repeat():
    texts = [
        ARTICLE,
        ARTICLE.replace("夏季", "暑天") + "（转载）",
        "豬瘟 Ａ型",
        "猪瘟a型。",
        "<p></p>",
        "见腹泻",
        "未见腹泻",
    ]
    texts += ["用药1.5克", "用药15克"]
    cleaned = clean(Document(text, id=number) for number, text in enumerate(texts))
    assert [(gone.id, original and original.id) for gone, original in cleaned.removed] == [(1, 0), (3, 2), (4, None)]
    assert len(clean(texts, similarity=1).removed) == 2


def test_a_repeat_with_other_labels_stays():
    assert [d.id for d in clean(documents("{猪瘟|D}", "{猪|A}瘟", "{猪瘟|D}")).documents] == ["0", "1"]


def test_paragraphs_are_cut_after_markup_is_gone():
    cleaned = clean([Document("<p>猪瘟</p><p>腹泻</p>\n猪瘟", id="书")], paragraphs=True)
    assert [(d.id, d.text) for d in cleaned.documents] == [("书#1", "猪瘟"), ("书#2", "腹泻")]


NOISE = st.lists(st.sampled_from(["<b>", "</p>", "&amp;", " ", "\r\n", "\u200b", "锟斤拷", "**", "了"]), max_size=4)


@given(st.lists(NOISE.map("".join), min_size=3, max_size=3))
def test_labels_move_with_their_text(noise):
    (document,) = documents("{}{{{{肺|B}}炎|D}}{}{{咳嗽|S-}}{}".format(*(n.replace("\r", "") for n in noise)))
    disease, _, sign = document.entities
    (cleaned,) = clean([Document(document.text, document.entities, (Relation(disease, "x", sign),))]).documents
    assert found(cleaned) == found(document)
    assert all(cleaned.text[e.start : e.end] == e.text for e in cleaned.entities)
    assert cleaned.relations == (Relation(cleaned.entities[0], "x", cleaned.entities[2]),)


def test_noise_within_an_entity_goes_but_never_the_entity():
    entities = (Entity(0, 3, "D", "猪\u200b瘟"), Entity(3, 4, "X", "\ufffd"))
    assert found(clean([Document("猪\u200b瘟\ufffd", entities)]).documents[0]) == [("猪瘟", "D"), ("\ufffd", "X")]
