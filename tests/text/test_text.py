from hypothesis import given
from hypothesis import strategies as st

from vetner.text.fold import fold
from vetner.text.windows import Windowing


def test_width_case_and_traditional_forms_fold():
    assert fold("Ｈ５Ｎ１ PRRSV，豬丹毒\u3000乾燥Ⅰ") == "h5n1 prrsv,猪丹毒 干燥i"
    assert fold("41℃…") == "41℃…"


def test_every_character_folds_to_one_that_folds_no_further():
    text = "".join(map(chr, range(0x30000)))
    folded = fold(text)
    assert len(folded) == len(text)
    assert fold(folded) == folded
    assert not set(folded) & set("\0ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def pieces(windowing, text):
    return [text[start:end] for start, end in windowing.windows(fold(text))]


def test_sentences_keep_their_closing_marks():
    assert pieces(Windowing(), " 问：“是猪瘟吗？！” 不是。\r\n\n体温39.5") == [
        "问：“是猪瘟吗？！”",
        "不是。",
        "体温39.5",
    ]


def test_sentences_are_packed_within_a_line():
    assert pieces(Windowing(pack=5), "一。二。三。\n四。") == ["一。二。", "三。", "四。"]


@given(st.text("猪病。! \n”", max_size=80), st.integers(0, 8), st.sampled_from(["。!", ""]))
def test_windows_are_short_and_leave_out_only_blanks(text, pack, ends):
    windows = list(Windowing(8, 3, pack, ends).windows(text))
    covered = {position for start, end in windows for position in range(start, end)}
    assert all(0 < end - start <= 8 for start, end in windows)
    assert all(position in covered for position, character in enumerate(text) if character.strip())


@given(st.integers(3, 60))
def test_a_span_as_long_as_the_overlap_is_whole_in_some_window(length):
    windows = list(Windowing(8, 3).windows("猪" * length))
    assert all(any(start <= first and first + 3 <= end for start, end in windows) for first in range(length - 2))
