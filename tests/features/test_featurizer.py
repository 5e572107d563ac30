import pypinyin
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT

from vetner.features import Featurizer
from vetner.features.batches import batches_by_length
from vetner.features.characters import FIRST_ID, PADDING, UNKNOWN
from vetner.features.words import FIRST_WORD
from vetner.formats import read_labelled
from vetner.lexicon import Lexicon, Term
from vetner.text.fold import fold, is_chinese
from vetner.training.alphabet import pinyin_tables


def word_sets(words, texts):
    """For each text and character, its B, M, E and S sets."""
    arrays = Featurizer("", lexicon=Lexicon([Term(word) for word in words]))(texts)
    return [
        [
            [{words[word - FIRST_WORD] for word in ids[roles == role] if word} for role in range(4)]
            for ids, roles in zip(arrays["words"][row], arrays["roles"][row], strict=True)
        ][: len(text)]
        for row, text in enumerate(texts)
    ]


def test_the_papers_example_of_the_four_word_sets():
    words = ["病牛", "产奶", "产奶量", "产奶量减少", "奶", "减少"]
    assert word_sets(words, ["病牛产奶量减少"])[0][3] == [set(), {"产奶量", "产奶量减少"}, {"产奶"}, {"奶"}]


@given(
    st.lists(st.text("牛奶🐷", min_size=1, max_size=4), unique=True),
    st.lists(st.text("牛奶🐷", min_size=1), min_size=1),
)
def test_word_sets_follow_their_definition(words, texts):
    for text, sets in zip(texts, word_sets(words, texts), strict=True):
        for i, (begin, middle, end, single) in enumerate(sets):
            assert begin == {word for word in words if len(word) > 1 and text.startswith(word, i)}
            assert end == {word for word in words if len(word) > 1 and text.endswith(word, 0, i + 1)}
            assert middle == {w for w in words for s in range(i) if text.startswith(w, s) and s + len(w) > i + 1}
            assert single == {text[i]} & set(words)


def test_characters_are_known_unknown_or_padding():
    assert Featurizer("牛猪")(["猪🐷", "牛"])["chars"].tolist() == [[FIRST_ID + 1, UNKNOWN], [FIRST_ID, PADDING]]


def readings(text):
    syllables = [""] * FIRST_ID + list(pinyin_tables().usual)
    return [syllables[index] for index in pinyin_tables()(text)]


def test_pinyin_has_one_slot_per_character_and_follows_context():
    assert readings("臌5ml鼓") == ["gu3", "", "", "", "gu3"]
    assert (readings("爱好")[1], readings("好人")[0]) == ("hao4", "hao3")


def test_pinyin_agrees_with_pypinyin_on_running_text():
    text = fold(" ".join(document.text for document in read_labelled(ROOT / "corpus" / "dev" / "dairy.txt")))
    theirs = pypinyin.lazy_pinyin(text, pypinyin.Style.TONE3, errors=list)
    same = [a.removesuffix("0") == b for c, a, b in zip(text, readings(text), theirs, strict=True) if is_chinese(c)]
    assert sum(same) > 0.995 * len(same)


@given(st.lists(st.integers(1, 300), max_size=200))
def test_batches_hold_each_window_once_with_the_longest_first(lengths):
    order = [index for batch in batches_by_length(lengths, 4096, 96) for index in batch]
    assert sorted(order) == list(range(len(lengths)))
    assert [lengths[index] for index in order] == sorted(lengths, reverse=True)
