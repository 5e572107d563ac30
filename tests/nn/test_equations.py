"""Modules against small cases worked out from the papers' equations."""

import math

import pytest
import torch

from vetner.features.words import BEGIN, END, MIDDLE
from vetner.lexicon import Term
from vetner.nn.characters import Glynn
from vetner.nn.config import LexiconConfig
from vetner.nn.contrastive import entity_loss, sentence_loss
from vetner.nn.words import LexiconAdapter, SoftLexicon, WordEmbedding


def test_word_sets_are_weighted_over_all_four_together():
    layer = SoftLexicon(1)
    layer.placeholder.data.fill_(7)
    vectors, frequencies = torch.tensor([[5.0], [1.0], [2.0], [3.0], [9.0]]), torch.tensor([0.0, 1, 3, 4, 0])
    words, roles = torch.tensor([[[0] * 5, [1, 2, 3, 4, 0]]]), torch.tensor([[[MIDDLE, MIDDLE, END, BEGIN, BEGIN]] * 2])
    bare, covered = layer(lambda ids: (vectors[ids], frequencies[ids]), words, roles)[0].tolist()
    assert bare == [7] * 4
    # Z = 1 + 3 + 4, and 1 for each of the two empty sets.
    assert covered == pytest.approx([0.4 * x for x in (7, 1 + 6, 12, 7)])


def test_a_term_that_training_never_saw_has_a_weight_and_its_labels_vector():
    embedding = WordEmbedding(
        [Term("甲", "disease", 5), Term("乙", "disease")], torch.zeros(2, 3), LexiconConfig()
    ).eval()
    vectors, frequencies = embedding(torch.tensor([1, 2, 0]))
    assert frequencies.tolist() == [6, 1, 0]
    assert vectors[1].any() and vectors[0].equal(vectors[1])


def test_the_adapter_follows_the_paper_and_ignores_empty_slots():
    torch.manual_seed(0)
    adapter = LexiconAdapter(3, 4).eval()
    adapter.bilinear.data.normal_()
    states, words = torch.randn(1, 2, 4), torch.randn(1, 2, 3, 3)
    output = adapter(states, words, torch.tensor([[[True, True, False], [False] * 3]]))

    h, (w1, b1), (w2, b2) = states[0, 0], adapter.first.parameters(), adapter.second.parameters()
    v = torch.stack([w2 @ torch.tanh(w1 @ x + b1) + b2 for x in words[0, 0, :2]])
    a = torch.softmax(h @ adapter.bilinear @ v.T, dim=0)
    torch.testing.assert_close(output[0, 0], adapter.norm(h + a[0] * v[0] + a[1] * v[1]))
    torch.testing.assert_close(output[0, 1], adapter.norm(states[0, 1]))


def test_the_entity_loss():
    # The spans' means point along (1, 0), (1, 1) and (0, 1). The first two share a label; the third has no positive.
    states = torch.tensor([[[3.0, 0], [2, 0], [0, 2], [0, 5]]])
    spans = torch.tensor([[0, 0, 1, 0], [0, 1, 3, 0], [0, 3, 4, 1]])
    near = math.exp(math.sqrt(0.5) / 0.5)
    expected = (-math.log(near / (near + 1)) - math.log(near / (near + near))) / 2
    assert entity_loss(states, spans, 0.5).item() == pytest.approx(expected)


@pytest.mark.parametrize("spans", [[], [[0, 0, 1, 0]], [[0, 0, 1, 0], [0, 1, 2, 1]]])
def test_the_entity_loss_is_zero_without_a_pair(spans):
    assert entity_loss(torch.ones(1, 2, 3), torch.tensor(spans, dtype=torch.long).reshape(-1, 4)).item() == 0


def test_the_sentence_loss():
    first, second = torch.tensor([[1.0, 0], [0, 1]]), torch.tensor([[2.0, 0], [0, 1]])
    # A text's two views have dot products 2 and 1, and every other pair has 0.
    expected = -(math.log(math.e**2 / (math.e**2 + 2)) + math.log(math.e / (math.e + 2))) / 2
    assert sentence_loss(first, second).item() == pytest.approx(expected)


def test_glynn_gives_what_its_layers_do_in_turn():
    images = torch.randint(256, (3, 64, 64), generator=torch.Generator().manual_seed(0), dtype=torch.uint8)
    glynn = Glynn(images, 5).eval()
    torch.testing.assert_close(glynn(torch.arange(3)), glynn.layers(images[:, None] / 255))
