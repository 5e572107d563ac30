import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import TRAINING, documents

from vetner import Document, Entity, VetnerError
from vetner.lexicon import Term
from vetner.text.windows import Windowing
from vetner.training.augmentation import Augmenter
from vetner.training.config import AugmentConfig, WindowConfig
from vetner.training.examples import choose_windowing, labels_by_depth, make_examples, nested, split_off_dev


def marked(example):
    return [(example.text[span.start : span.end], span.label, span.depth) for span in example.spans]


def test_each_depth_has_its_own_layer():
    examples = make_examples(documents("{{{牛|A}皮蝇|P}蛆病|疾病}与{ 猪 |A}"), Windowing())
    assert labels_by_depth(examples) == [["animal", "疾病"], ["pathogen"], ["animal"]]
    assert marked(examples[0])[-1] == ("猪", "animal", 0)


def test_crossing_spans_are_refused():
    crossing = Document("牛皮蝇蛆病", (Entity(0, 3, "P", "牛皮蝇"), Entity(2, 5, "D", "蝇蛆病")), origin="f:7")
    with pytest.raises(VetnerError, match=r"f:7: '牛皮蝇' \(0 to 3\) and '蝇蛆病' \(2 to 5\) cross"):
        make_examples([crossing], Windowing())


@given(st.lists(st.sampled_from(["的", "的的的", "{{肺|B}炎|D}", "{猪丹毒|D}"]), max_size=30))
def test_windows_hold_every_entity_and_no_part_of_one(pieces):
    (document,) = documents("".join(pieces))
    examples = make_examples([document], Windowing(8, 3))
    assert sum(len(example.spans) for example in examples) >= len(document.entities)
    for example in examples:
        assert "".join(text for text, _, depth in marked(example) if not depth) == example.text.replace("的", "")


def test_an_entity_that_fits_no_window_is_refused():
    with pytest.raises(VetnerError, match=r"raise window\.overlap"):
        make_examples(documents("{一二三四五六七八九|D}"), Windowing(8, 3))


def test_a_mark_that_is_part_of_entities_ends_no_sentence():
    data = documents("在{雅虎！中国|ORG}工作。好吗？")
    examples = make_examples(data, choose_windowing(data, WindowConfig()))
    assert [example.text for example in examples] == ["在雅虎!中国工作。", "好吗?"]


@given(st.integers(0, 100))
def test_dev_is_split_off_by_document_with_copies_together(seed):
    train, dev = split_off_dev(documents(*TRAINING, *TRAINING), 0.1, seed)
    assert len(train) == 10 and len(dev) == 2 and dev[0].entities
    assert dev[0].text == dev[1].text


EXAMPLES = make_examples(documents(*TRAINING), Windowing())


@given(st.integers(0, 1000))
def test_augmented_spans_still_mark_whole_names(seed):
    augment = Augmenter(AugmentConfig(swaps=0.7, punctuation=0.5), EXAMPLES, [Term("瘤胃积食", "disease")], 256)
    allowed = {span for example in EXAMPLES for span in marked(example)} | {("瘤胃积食", "disease", 0)}
    for example in EXAMPLES:
        new = augment(example, random.Random(seed))
        assert set(marked(new)) <= allowed
        assert [s.label for s in new.spans if not s.depth] == [s.label for s in example.spans if not s.depth]
        assert tuple(nested([span[:3] for span in new.spans], new.text)) == new.spans
        assert new.text.count("瘤胃") == marked(new).count(("瘤胃", "body_part", 1))


def test_each_augmentation_changes_what_it_should():
    def outcomes(example, **config):
        augment = Augmenter(AugmentConfig(**config), examples, [Term("猪瘟", "disease")], 256)
        return {augment(example, random.Random(seed)).text for seed in range(60)}

    examples = make_examples(documents("患{臌气|D}，鼓"), Windowing())
    assert outcomes(examples[0], swaps=0.5) == {"患臌气,鼓", "患猪瘟,鼓"}
    assert outcomes(examples[0], typos=0.9) == {f"患{a}气,{b}" for a in "臌鼓" for b in "臌鼓"}
    assert outcomes(examples[0], punctuation=0.5) == {"患臌气,鼓", "患臌气 鼓", "患臌气鼓"}
