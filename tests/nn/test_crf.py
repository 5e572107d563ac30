"""The CRF in training and at run time, against enumeration of every path."""

import re
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
import torch
import torchcrf
from hypothesis import given
from hypothesis import strategies as st

from vetner.features import Featurizer
from vetner.nn.crf import CRF
from vetner.runtime import tags
from vetner.runtime.decoder import COVERED, FAR_FETCHED, LIKELY, Decoder
from vetner.runtime.model import Model
from vetner.text.windows import Windowing

LABELS = ["x", "y"]
LETTERS = "Obiesbies".replace("bies", "BIES", 1)  # tag numbers to letters: capitals for x
ENTITY = "BI*E|S|bi*e|s"
LENGTHS = [4, 1, 3, 2]


def spans_of(path):
    letters = "".join(LETTERS[tag] for tag in path)
    return [(*match.span(), LABELS[match[0].islower()]) for match in re.finditer(ENTITY, letters)]


def path_probabilities(emissions, transitions):
    legal = [
        path
        for path in product(range(len(LETTERS)), repeat=len(emissions))
        if re.fullmatch(f"(?:O|{ENTITY})*", "".join(LETTERS[tag] for tag in path))
    ]
    scores = [
        sum(emissions[i, tag] for i, tag in enumerate(path))
        + sum(transitions[a, b] for a, b in pairwise([-1, *path, -1]))
        for path in legal
    ]
    return dict(zip(legal, np.exp(scores - np.logaddexp.reduce(scores)), strict=True))


def case(seed):
    rng = np.random.default_rng(seed)
    emissions, transitions = rng.normal(0, 2, (4, 4, 9)), rng.normal(0, 1, (10, 10))
    crf = CRF(2)
    crf.transitions.data = torch.tensor(transitions).float()
    return emissions, transitions, np.arange(4) < np.array(LENGTHS)[:, None], crf


@pytest.mark.parametrize("seed", range(5))
def test_likelihood_and_span_probabilities(seed):
    emissions, transitions, real, crf = case(seed)
    decoded = list(Decoder(LABELS, transitions)(emissions, real, np.zeros_like(real)))
    for row, length in enumerate(LENGTHS):
        paths = path_probabilities(emissions[row, :length], transitions)
        exact = Counter()
        for path, p in paths.items():
            exact.update(dict.fromkeys(spans_of(path), p))
        covered = [sum(p for path, p in paths.items() if path[position]) for position in range(length)]
        expected = {
            span: p
            for span, p in exact.items()
            if p > LIKELY or (p > FAR_FETCHED and np.mean(covered[span[0] : span[1]]) > COVERED)
        }
        assert {span[:3]: span.score for text, span in decoded if text == row} == pytest.approx(expected)

        padded = torch.tensor([[*path, *[0] * (4 - length)] for path in paths])
        repeated = (torch.tensor(array[row]).expand(len(paths), *array.shape[1:]) for array in (emissions, real))
        likelihoods = crf(next(repeated), padded, next(repeated))
        assert likelihoods.exp().tolist() == pytest.approx(list(paths.values()), rel=1e-4)


def test_the_share_of_the_paths_that_keep_to_some_tags():
    emissions, transitions, real, crf = case(0)
    allowed = np.random.default_rng(0).random(emissions.shape) < 0.6
    allowed[..., tags.OUTSIDE] = True
    shares = crf.log_share(*map(torch.tensor, (emissions, allowed, real))).exp()
    for row, length in enumerate(LENGTHS):
        paths = path_probabilities(emissions[row, :length], transitions)
        expected = sum(p for path, p in paths.items() if allowed[row, range(length), path].all())
        assert shares[row].item() == pytest.approx(expected, rel=1e-4)


def test_likelihood_and_gradient_match_pytorch_crf():
    emissions, _, real, crf = case(0)
    scores = crf.transitions.detach().masked_fill(~torch.tensor(tags.legal_transitions(2)), -1e4)
    oracle = torchcrf.CRF(9, batch_first=True)
    oracle.load_state_dict(
        {"transitions": scores[:-1, :-1], "start_transitions": scores[-1, :-1], "end_transitions": scores[:-1, -1]}
    )
    emissions = torch.tensor(emissions, dtype=torch.float, requires_grad=True)
    gold = torch.tensor(np.stack([tags.encode([(0, length, 1)], 4) for length in LENGTHS]))
    ours, theirs = (module(emissions, gold, torch.tensor(real)).sum() for module in (crf, oracle))
    torch.testing.assert_close(ours, theirs)
    by_tag, by_step = torch.autograd.grad(ours, (emissions, crf.transitions))
    expected = torch.autograd.grad(
        theirs, (emissions, oracle.transitions, oracle.start_transitions, oracle.end_transitions)
    )
    torch.testing.assert_close((by_tag, by_step[:-1, :-1], by_step[-1, :-1], by_step[:-1, -1]), expected)
    assert by_step[-1, -1] == 0


@given(st.integers(0, 1000), st.sampled_from([0.1, 3, 40]))
def test_random_scores_give_spans_that_nest_or_lie_apart_and_off_blanks(seed, spread):
    rng = np.random.default_rng(seed)
    texts = ["".join(rng.choice(list("牛牛牛牛 "), length)) for length in rng.integers(150, 201, 3)]
    layers = [Decoder(LABELS, rng.normal(0, 2, (10, 10))) for _ in range(2)]
    model = Model(
        Windowing(), Featurizer(""), lambda arrays: rng.normal(0, spread, (*arrays["chars"].shape, 18)), layers
    )
    for text, spans in zip(texts, model.spans(texts), strict=True):
        assert spans or spread < 1
        for a, b in combinations(sorted(spans, key=lambda span: (span.start, -span.end)), 2):
            assert a.end <= b.start or (b.end <= a.end and a[:3] != b[:3])
        for start, end, _, score in spans:
            assert start < end <= len(text) and 0 < score <= 1
            assert " " not in text[start] + text[end - 1]


def test_an_entity_whose_label_is_in_doubt_is_found_once():
    emissions = np.full((1, 1, 13), -9.0)
    emissions[0, 0, [4, 8, 12]] = np.log([0.33, 0.35, 0.32])
    model = Model(Windowing(), Featurizer(""), lambda _: emissions, [Decoder("xyz", np.zeros((14, 14)))])
    assert model.spans(["牛"]) == [[(0, 1, "y", pytest.approx(0.35, abs=1e-3))]]
