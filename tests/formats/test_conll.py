import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, found, spans
from seqeval.metrics.sequence_labeling import get_entities

from vetner import VetnerError
from vetner.formats import conll, read_labelled


def read(content):
    return list(conll.read(content, "f"))


@pytest.mark.parametrize("roles", ["BIIB", "BIES", "BMES", "BIEB", "BILU", "bmes"])
@pytest.mark.parametrize(("joint", "separator", "newline"), [("-", " ", "\n"), ("_", "\t", "\r\n")])
def test_every_scheme_gives_the_same_spans(roles, joint, separator, newline):
    tags = [f"{role}{joint}body-part" for role in roles] + ["O"]
    (document,) = read(newline.join(token + separator + tag for token, tag in zip("淋巴结肺大", tags, strict=True)))
    assert found(document) == [("淋巴结", "body-part"), ("肺", "body-part")]


@pytest.mark.parametrize("line", ["  O", " \tO", " O", "\u3000 O"])
def test_a_space_can_be_the_token(line):
    (document,) = read(f"猪 S-动物\n{line}\n瘟 B-ITEM-X")
    assert spans(document) == [(0, 1, "动物"), (2, 3, "ITEM-X")]


def test_weibo_tokens_lose_their_place_in_the_word():
    assert read("科0\tO\n技1\tO\n10\tO\n\ufffd\ufffd0\tO\n")[0].text == "科技1\ufffd"


def test_words_and_middle_columns():
    (document,) = read("-DOCSTART- -X- O\n\nswine n B-D\nfever n I-D\n非洲 n O\n# x O\n")
    assert (document.text, found(document)) == ("swine fever非洲#", [("swine fever", "D")])


def test_a_bad_line_is_named():
    with pytest.raises(VetnerError, match="f:3: '瘟'"):
        read("猪 B-D\n\n瘟\n")


@given(st.lists(st.sampled_from(["O", *(f"{role}-{label}" for role in "BIES" for label in "XY")]), min_size=1))
def test_any_tags_are_read_as_seqeval_reads_them(tags):
    (document,) = read("\n".join(f"猪 {tag}" for tag in tags))
    assert spans(document) == [(start, last + 1, label) for label, start, last in get_entities(tags)]


@pytest.mark.parametrize(
    ("name", "texts", "characters"),
    [
        ("resume/train.char.bmes", 3821, 124099),
        ("weibo/weiboNER_2nd_conll.train", 1350, 73778),
        ("cmedqaner/train.txt", 1673, 175830),
    ],
)
def test_the_public_sets_are_read_in_full(name, texts, characters):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the public sets are not beside this checkout")
    documents = read_labelled(path)
    assert (len(documents), sum(len(document.text) for document in documents)) == (texts, characters)
