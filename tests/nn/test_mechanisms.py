"""What sets each comparison model and glyph encoder apart."""

import math

import pytest
import torch

from vetner.features import Featurizer
from vetner.features.characters import FIRST_ID
from vetner.lexicon import Lexicon, Term
from vetner.nn.config import GlyphConfig, LexiconConfig
from vetner.nn.encoders import Convolution
from vetner.nn.flat import Flat, Mect, flat_lattice
from vetner.nn.lr_cnn import RethinkingCNN
from vetner.nn.transformer import Transformer, sinusoids
from vetner.nn.wc_lstm import WordCharacterLSTM
from vetner.nn.words import Matches, WordEmbedding
from vetner.training.glyphs import glyph_network

TEXT = "病牛瘤胃臌气了"
WORDS = ["瘤胃", "臌气", "瘤胃臌气"]
REAL = torch.ones(1, len(TEXT), dtype=torch.bool)


@pytest.fixture
def states():
    torch.manual_seed(0)
    return torch.randn(1, len(TEXT), 4)


def matched(texts=(TEXT,), vectors=None):
    """The matches of `WORDS`, whose vectors are the rows of `vectors`."""
    terms = [Term(word) for word in WORDS]
    arrays = {name: torch.from_numpy(array) for name, array in Featurizer("", None, Lexicon(terms))(texts).items()}
    table = torch.cat([torch.zeros(1, 3), torch.eye(3) if vectors is None else vectors])
    lengths = WordEmbedding(terms, table[1:], LexiconConfig()).lengths
    return Matches(table[arrays["words"]], lengths[arrays["words"]], arrays["roles"])


def altered(word):
    vectors = torch.eye(3)
    vectors[WORDS.index(word)] += 2
    return matched(vectors=vectors)


def differing(first, second):
    return "".join(c for c, differs in zip(TEXT, (first != second)[0].any(1), strict=True) if differs)


def test_wc_lstm_gives_a_word_to_each_direction_once_it_has_been_read(states):
    encoder = WordCharacterLSTM(4, 3, 5)
    before, after = (encoder(states, REAL, words).split(5, dim=2) for words in (matched(), altered("瘤胃")))
    assert differing(before[0], after[0]) == "胃臌气了"
    assert differing(before[1], after[1]) == "病牛瘤"


def test_words_that_end_together_are_averaged():
    words = matched()
    assert words.mean(words.ending, torch.full((3,), 7.0))[0, 4:6].tolist() == [[7, 7, 7], [0, 0.5, 0.5]]


@pytest.mark.parametrize(("word", "layer"), [("瘤胃", 1), ("瘤胃臌气", 3)])
def test_lr_cnn_takes_a_word_in_at_the_layer_of_its_length_and_then_rethinks(states, word, layer):
    encoder = RethinkingCNN(4, 3, 5, layers=3)
    passes, scales = [], encoder.scales
    encoder.scales = lambda *given: passes.append(scales(*given)) or passes[-1]
    for words in (matched(), altered(word)):
        encoder(states, REAL, words)
    first, second = ([differing(*pair) for pair in zip(passes[n], passes[n + 2], strict=True)] for n in (0, 1))
    assert first[: layer + 1] == [""] * layer + ["瘤"]
    assert second[1] == first[3]  # the lowest convolution has heard from the top


def test_the_flat_lattice_holds_each_texts_characters_and_then_its_words():
    lattice = flat_lattice(torch.arange(7) < torch.tensor([[7], [2]]), matched([TEXT, "臌气"]))
    long, short = (
        list(zip(head[real].tolist(), length[real].tolist(), strict=True))
        for head, length, real in zip(lattice.head, lattice.length, lattice.real, strict=True)
    )
    assert long == [*((head, 1) for head in range(7)), (2, 2), (2, 4), (4, 2)]
    assert short == [(0, 1), (1, 1), (0, 2)]
    assert lattice.real.tolist() == [[True] * 10, [True] * 3 + [False] * 7]


def test_flat_follows_the_paper(states):
    flat = Flat(4, 3, 6, heads=2).eval()
    attention, distances = flat.attention, flat.distances
    u, v = (parameter.data.normal_().flatten() for parameter in (attention.u, attention.v))
    tokens = torch.cat([flat.characters(states[0]), flat.words(torch.eye(3))])
    spans = torch.tensor([*((i, i) for i in range(7)), (2, 3), (4, 5), (2, 5)])
    heads = []
    for i in range(7):
        to_head, to_tail = sinusoids(i - spans, 6).unbind(1)
        relative = attention.distance((distances.to_head(to_head) + distances.to_tail(to_tail)).relu())
        query = attention.query(tokens[i])
        scores = ((query + u) * attention.key(tokens) + (query + v) * relative).view(10, 2, 3).sum(2)
        heads.append((scores.softmax(0)[..., None] * attention.value(tokens).view(10, 2, 3)).sum(0))
    expected = attention.rest(tokens[None, :7], torch.stack(heads, dim=1)[None])
    torch.testing.assert_close(flat(states, REAL, matched()), expected)


def test_mects_streams_swap_queries_and_have_a_learned_bias(states):
    mect, glyphs = Mect(4, 3, 2, 6, heads=2).eval(), torch.randn(1, 7, 2)
    other_glyphs, other_states = glyphs.clone(), states.clone()
    other_glyphs[0, 1] += 1
    other_states[0, 1] += 1
    plain, by_glyph, by_state = (
        mect(characters, REAL, matched(), shapes).split(6, dim=2)
        for characters, shapes in ((states, glyphs), (states, other_glyphs), (other_states, glyphs))
    )
    # A change reaches every position of its own stream, and the other stream only through its one query.
    assert [differing(*pair) for pair in zip(plain, by_glyph, strict=True)] == ["牛", TEXT]
    assert [differing(*pair) for pair in zip(plain, by_state, strict=True)] == [TEXT, "牛"]
    mect.bias.data[0, 3, 8] += 1
    assert differing(plain[0], mect(states, REAL, matched(), glyphs)[..., :6]) == "胃"


def test_the_transformer_sees_the_whole_text_and_its_order_and_a_convolution_its_neighbours(states):
    transformer, convolution = Transformer(4, 6, layers=1, heads=2).eval(), Convolution(4, 32)
    changed = states.clone()
    changed[0, 2] += 1
    assert differing(transformer(states, REAL), transformer(changed, REAL)) == TEXT
    assert differing(convolution(states, REAL), convolution(changed, REAL)) == "牛瘤胃"
    assert not transformer(states.flip(1), REAL).flip(1).allclose(transformer(states, REAL), atol=1e-3)
    assert sinusoids(torch.tensor(-3), 4).tolist() == pytest.approx(
        [math.sin(-3), math.cos(-3), math.sin(-0.03), math.cos(-0.03)], abs=1e-6
    )


def test_radical_cnn_reads_components():
    network = glyph_network(GlyphConfig(kind="radical"), "臌肿蚴a")
    swelling, swollen, larva, letter = (set(row.tolist()) - {0} for row in network.components[FIRST_ID:])
    assert len(swelling & swollen) == 1  # 肉
    assert not larva & swelling and len(larva) == 2 and len(letter) == 1
    assert len(network(torch.arange(4) + FIRST_ID).unique(dim=0)) == 4


def test_tianzige_cnn_pools_a_small_bitmap_to_four_squares():
    network = glyph_network(GlyphConfig(kind="tianzige"), "臌蚴")
    sides = []
    for layer in network.layers[:-1]:
        layer.register_forward_hook(lambda _layer, _inputs, output: sides.append(output.shape[-1]))
    assert not torch.equal(*network(torch.arange(2) + FIRST_ID))
    assert list(dict.fromkeys(sides)) == [12, 8, 2, 1]
    assert [layer.groups for layer in network.layers if isinstance(layer, torch.nn.Conv2d)] == [1, 8, 16]
