"""The project's corpus keeps to the labelling guide."""

from samples import ROOT

from vetner.formats import read_labelled
from vetner.labels import LIVESTOCK_LABELS, NESTINGS, RELATIONS
from vetner.text.fold import fold
from vetner.training.examples import gold_spans

CORPUS = [document for part in ("train", "dev", "test") for document in read_labelled(ROOT / "corpus" / part)]


def test_no_document_is_repeated():
    assert len({document.id for document in CORPUS}) == len({document.text for document in CORPUS}) == len(CORPUS)


def test_labels_and_nesting_are_the_guides():
    labels, nestings = set(), set()
    for document in CORPUS:
        around = []
        for span in gold_spans(document, fold(document.text)):
            around[span.depth :] = [span.label]
            labels.add(span.label)
            nestings |= {tuple(around)} if span.depth else set()
    assert labels == {label.name for label in LIVESTOCK_LABELS}
    assert nestings == NESTINGS


def test_relations_name_affirmed_entities_of_their_document():
    labelled = [document for document in CORPUS if document.relations]
    assert labelled
    for document in labelled:
        affirmed = {(entity.text, RELATIONS.get(entity.label)) for entity in document.entities if not entity.negated}
        for relation in document.relations:
            assert {(relation.head, None), (relation.tail, relation.relation)} <= affirmed, document.id
