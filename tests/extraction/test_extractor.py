import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, found, spans

from vetner import Document
from vetner.extraction.seams import join
from vetner.formats import read_labelled
from vetner.runtime.decoder import Span

ARTICLE = (ROOT / "examples" / "swine-erysipelas.txt").read_text("utf-8")


def test_the_readme_example(extractor):
    document = extractor("病牛瘤胃鼓气，未见腹泻。")
    assert [(e.text, e.label, e.concept, e.negated) for e in document.entities] == [
        ("牛", "animal", "牛", False),
        ("瘤胃鼓气", "disease", "瘤胃臌气", False),
        ("瘤胃", "body_part", "瘤胃", False),
        ("腹泻", "symptom", "腹泻", True),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  病猪  出现 腹泻", "腹泻"),
        ("\u3000病猪\xa0出现\t腹泻\u200b", "腹泻"),
        ("🐷患猪瘟👨‍⚕️后发热", "猪瘟"),
        ("体温41℃…伴腹泻", "腹泻"),
        ("\ud83d病猪\0腹泻", "腹泻"),
        ("奶牛患瘤胃𦠆气病。", "瘤胃𦠆气病"),
        ("乳房炎", "乳房"),
    ],
)
def test_awkward_text(extractor, text, expected):
    assert expected in [text[entity.start : entity.end] for entity in extractor(text).entities]


@pytest.mark.parametrize(
    ("plain", "other"),
    [("发生H5N1禽流感", "发生Ｈ５Ｎ１禽流感"), ("检出PRRSV", "检出prrsv"), ("确诊为猪丹毒", "確診為豬丹毒")],
)
def test_other_forms_give_the_same_entities_in_their_own_characters(extractor, plain, other):
    assert spans(extractor(other)) == spans(extractor(plain)) != []
    assert all(entity.text == other[entity.start : entity.end] for entity in extractor(other).entities)


@given(
    st.lists(
        st.sampled_from(["病猪", "乳房炎", "未见", "腹泻", " ", "\n", "。", "℃", "ǅ"]) | st.text(max_size=3),
        max_size=150,
    )
)
def test_entities_are_ordered_slices_that_never_cross(extractor, pieces):
    text = "".join(pieces)
    entities = extractor(text).entities
    assert all(text[e.start : e.end] == e.text == e.text.strip() != "" and 0 <= e.score <= 1 for e in entities)
    for a, b in itertools.combinations(entities, 2):
        assert a.end <= b.start or (a.start <= b.start and b.end <= a.end and a != b)


def test_a_text_gives_the_same_alone_as_in_any_batch(extractor):
    texts = ["", "病猪腹泻", "\n", ARTICLE, "今天" * 400 + "病牛咳嗽", *ARTICLE.split("，")]
    alone, together = [extractor(text) for text in texts], list(extractor.pipe(texts))
    assert together == alone
    assert together[0] == Document("") and together[2] == Document("\n")
    scores = [[e.score for document in documents for e in document.entities] for documents in (alone, together)]
    assert scores[0] == pytest.approx(scores[1], abs=2e-4)


def test_eight_bit_rounding_does_not_depend_on_the_batch(extractor):
    documents = read_labelled(ROOT / "corpus" / "dev")
    alone, together = (
        [(e, e.score) for document in found for e in document.entities]
        for found in (map(extractor, documents), extractor.pipe(documents))
    )
    assert alone == together


def test_pipe_is_lazy(extractor):
    assert found(next(extractor.pipe(itertools.repeat("病猪腹泻")))) == [("猪", "animal"), ("腹泻", "symptom")]


def test_pipe_refuses_what_is_not_many_texts(extractor):
    with pytest.raises(TypeError, match="one string"):
        extractor.pipe("病猪")
    with pytest.raises(TypeError, match="Text 1 is float"):
        list(extractor.pipe(["病猪", float("nan")]))


def test_threads_can_share_an_extractor(extractor):
    texts = ARTICLE.split("。")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor, texts)) == list(extractor.pipe(texts))


@pytest.mark.parametrize("length", [*range(180, 262, 9), 5_000])
def test_an_entity_in_unpunctuated_text_is_found_whole_and_once(extractor, length):
    text = ("我们今天到村里去看了看" * 500)[:length] + "确诊为猪传染性胃肠炎"
    for tail in ("", "以后我们又到村里去看了看" * 9):
        assert [span for span in spans(extractor(text + tail)) if span[2] == "disease"] == [
            (length + 3, length + 10, "disease")
        ]


def test_memory_on_a_million_characters_stays_near_the_size_of_the_result(extractor):
    text = "我们今天到村里去看了看" * 91_000 + "病猪腹泻"
    tracemalloc.start()
    last = extractor(text).entities[-1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (last.text, last.end) == ("腹泻", len(text))
    assert peak < 60e6


def test_the_seam_takes_a_whole_entity_over_a_cut_one():
    cut, whole = Span(12, 20, "x", 1), Span(12, 22, "x", 1)
    assert join([cut], [whole], 10, 20) == ([], [whole])
    whole, cut = Span(8, 18, "x", 1), Span(10, 18, "x", 1)
    assert join([whole], [cut], 10, 20) == ([whole], [])
