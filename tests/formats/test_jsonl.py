import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import spans

from vetner import Document, Entity, Relation, VetnerError
from vetner.formats import jsonl


def read(text, *entities):
    return next(jsonl.read("\n" + json.dumps({"text": text, "entities": entities}), "f"))


@st.composite
def documents(draw):
    text = draw(st.text('猪瘟🐷a"\\\n\r\u2028\x85 ', min_size=1))
    cuts = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    entities = [
        Entity(start, end, "疾病", text[start:end], None, None, draw(st.booleans()), draw(st.booleans()))
        for start, end in draw(st.lists(cuts, max_size=4))
    ]
    relations = [Relation("猪瘟", "affects", "猪"), *(Relation(entities[0], "is_a", tail) for tail in entities)]
    return Document(text, tuple(entities), tuple(relations), draw(st.sampled_from([None, 7, "a"])), {"耳号": "0012"})


@given(documents())
def test_a_document_survives_a_round_trip(document):
    line = jsonl.write(document)
    assert len(line.splitlines()) == 1
    assert list(jsonl.read(line, "f")) == [document]


@pytest.mark.parametrize(("start", "end"), [(2, 4), (2, 3), (3, 5), (3, 4), (2.0, "4")])
def test_utf16_and_inclusive_offsets_are_converted_when_the_text_proves_them(start, end):
    assert spans(read("🐷患猪瘟了", {"start": start, "end": end, "label": "D", "text": "猪瘟"})) == [(2, 4, "D")]


@pytest.mark.parametrize(
    ("entity", "message"),
    [
        ({"start": 0, "end": 1, "label": "D", "text": "猪瘟"}, "not the entity's text '猪瘟'"),
        ([3, 5, "D"], "not a span of this text of 4 characters"),
        ([2, 2, "D"], "not a span"),
        ({"start": 0, "end": 1}, "is not an entity"),
        ({"start": 0, "end": 1, "label": "D", "negated": "false"}, "true or false"),
    ],
)
def test_bad_entities_are_refused_with_the_line(entity, message):
    with pytest.raises(VetnerError, match=f"f:2: .*{message}"):
        read("🐷患猪瘟", entity)


@pytest.mark.parametrize(
    ("line", "message"), [("{", "not JSON"), ("[1]", 'no "text"'), ('{"text": "猪", "label": []}', 'no "entities"')]
)
def test_bad_records_are_refused_with_the_line(line, message):
    with pytest.raises(VetnerError, match=f"f:1: .*{message}"):
        list(jsonl.read(line, "f"))
