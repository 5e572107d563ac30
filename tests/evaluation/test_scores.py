import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import documents
from seqeval.metrics import classification_report

from vetner import VetnerError
from vetner.evaluation import Scheme, score
from vetner.formats import conll

TAGS = st.sampled_from(["O", "B-X", "I-X", "B-Y", "I-Y"])


def tagged(rows):
    return list(conll.read("\n\n".join("\n".join(f"猪 {tag}" for tag in row) for row in rows), "f"))


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1), min_size=1))
def test_scores_match_seqeval(rows):
    gold, predicted = ([["B-X"], *([pair[side] for pair in row] for row in rows)] for side in (0, 1))
    report = score(tagged(gold), tagged(predicted))
    oracle = classification_report(gold, predicted, output_dict=True, zero_division=0)
    for label, tally in [*report.labels.items(), ("micro avg", report.overall)]:
        assert [tally.precision, tally.recall, tally.f1, tally.gold] == pytest.approx(list(oracle[label].values()))
    paired = report.overall.correct + report.errors["boundary"] + report.errors["label"]
    assert paired + report.errors["missed"] == report.overall.gold
    assert paired + report.errors["spurious"] == report.overall.predicted


@pytest.mark.parametrize(
    ("gold", "predicted", "correct"), [("B-X E-X S-X", "B-X I-X S-X", 2), ("B-LOC E-LOC", "B-LOC E-ORG", 0)]
)
def test_only_exact_spans_score(gold, predicted, correct):
    assert score(tagged([gold.split()]), tagged([predicted.split()])).overall.correct == correct


def test_errors_by_kind():
    report = score(
        documents("{猪|A}{食欲减退|S}，{腹泻|S}，{发热|S}要隔离"),
        documents("{猪|A}食欲{减退|S}，{腹泻|D}，发热要{隔离|T}"),
    )
    assert report.errors == {"missed": 1, "spurious": 1, "boundary": 1, "label": 1}


def test_a_scheme_renames_then_filters_then_flattens():
    gold, predicted = documents("{肺炎|病}，{眼睑|部}肿胀"), documents("{{肺|B}炎|D}，{{眼睑|B}肿胀|S}")
    names = {"disease": "病", "body_part": "部"}
    assert score(gold, predicted, Scheme(names)).overall.precision == 0.5
    assert score(gold, predicted, Scheme(names, ["病", "部"], flat=True)).overall.f1 == 1


@pytest.mark.parametrize("scheme", [Scheme(), Scheme({"diseas": "病"}), Scheme({"disease": "病"}, ["disease"])])
def test_meaningless_schemes_are_refused(scheme):
    with pytest.raises(VetnerError, match="The gold data has 病; the model has disease"):
        scheme.check(["病"], ["disease"])
