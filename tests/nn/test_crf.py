"""The CRF in training and at run time, against enumeration of every path."""

import re
from itertools import pairwise, product

import numpy as np
import pytest
import torch
import torchcrf
from hypothesis import given
from hypothesis import strategies as st

from vetner.nn.crf import CRF
from vetner.runtime import tags
from vetner.runtime.decoder import Decoder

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
def test_likelihood_best_path_and_span_probabilities(seed):
    emissions, transitions, real, crf = case(seed)
    decoded = Decoder(LABELS, transitions)(emissions, real, np.zeros_like(real))
    for row, length in enumerate(LENGTHS):
        paths = path_probabilities(emissions[row, :length], transitions)
        assert [span[:3] for span in decoded[row]] == spans_of(max(paths, key=paths.get))
        for span in decoded[row]:
            assert span.score == pytest.approx(sum(p for path, p in paths.items() if span[:3] in spans_of(path)))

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
    scores = crf.transitions.detach().masked_fill(~crf.legal, -1e4)
    oracle = torchcrf.CRF(9, batch_first=True)
    oracle.load_state_dict(
        {"transitions": scores[:-1, :-1], "start_transitions": scores[-1, :-1], "end_transitions": scores[:-1, -1]}
    )
    emissions = torch.tensor(emissions, dtype=torch.float, requires_grad=True)
    gold = torch.tensor(np.stack([tags.encode([(0, length, 1)], 4) for length in LENGTHS]))
    ours, theirs = (module(emissions, gold, torch.tensor(real)).sum() for module in (crf, oracle))
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(value, emissions) for value in (ours, theirs)))


@given(st.integers(0, 1000), st.sampled_from([0.1, 3, 40]))
def test_random_scores_give_spans_that_lie_apart_and_off_blanks(seed, spread):
    rng = np.random.default_rng(seed)
    real, blank = np.arange(200) < rng.integers(1, 201, (3, 1)), rng.random((3, 200)) < 0.2
    decoded = Decoder(LABELS, rng.normal(0, 2, (10, 10)))(rng.normal(0, spread, (3, 200, 9)), real, blank & real)
    for row, spans in enumerate(decoded):
        assert all(before.end <= after.start for before, after in pairwise(spans))
        for start, end, _, score in spans:
            assert start < end <= real[row].sum()
            assert 0 < score <= 1
            assert not blank[row, start] and not blank[row, end - 1]
