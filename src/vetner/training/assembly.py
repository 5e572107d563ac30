"""Building an untrained tagger, and the featurizer that feeds it, from settings and training examples."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import torch

from vetner.features import Featurizer
from vetner.features.characters import FIRST_ID
from vetner.lexicon import Lexicon, Term, read_terms
from vetner.lexicon.shipped import shipped_terms
from vetner.nn.characters import CharacterEmbedding, PinyinCNN
from vetner.nn.tagger import Inputs, Tagger
from vetner.nn.words import WordEmbedding
from vetner.training import mining, vectors
from vetner.training.alphabet import gbk_characters, pinyin_tables
from vetner.training.config import Config
from vetner.training.examples import Example, labels_by_depth
from vetner.training.glyphs import glyph_network

SHIPPED = "shipped"  # in place of a file's name


def assemble(config: Config, examples: Sequence[Example]) -> tuple[Tagger, Featurizer]:
    """Only the training text shapes the vocabularies, vectors and frequencies."""
    torch.manual_seed(config.training.seed)
    layer_labels = labels_by_depth(examples)
    texts = [example.text for example in examples]
    alphabet = "".join(character for character, _ in Counter("".join(texts)).most_common())
    inputs = Inputs()
    pinyin = lexicon = None
    if config.chars.enabled:
        inputs.chars, alphabet = _characters(config, texts, alphabet)
    if config.bert.enabled:
        from vetner.training.pretrained import load_bert  # transformers takes seconds to import

        inputs.bert, alphabet = load_bert(config, alphabet)
    if config.glyph.enabled:
        alphabet = "".join(dict.fromkeys(alphabet + gbk_characters()))
        inputs.glyph = glyph_network(config.glyph, alphabet)
    if config.pinyin.enabled:
        pinyin = pinyin_tables()
        inputs.pinyin = PinyinCNN(list(pinyin.usual), config.pinyin.size)
    if config.uses_lexicon:
        inputs.words, lexicon = _words(config, examples)
    return Tagger(config, inputs, layer_labels), Featurizer(alphabet, pinyin, lexicon)


def _characters(config: Config, texts: list[str], alphabet: str) -> tuple[CharacterEmbedding, str]:
    """Return the embedding and its alphabet, which a file of vectors extends with its own characters."""
    if config.chars.vectors == SHIPPED:
        known = vectors.shipped_vectors(config.chars.size)
    elif config.chars.vectors:
        known = vectors.read_vectors(Path(config.chars.vectors), set(alphabet + gbk_characters()))
    else:
        known = vectors.context_vectors([list(text) for text in texts], config.chars.size, config.training.seed)
    alphabet = "".join(dict.fromkeys([*alphabet, *known]))
    table = vectors.embedding_table([""] * FIRST_ID + list(alphabet), known, config.training.seed)
    return CharacterEmbedding(torch.from_numpy(table), config.chars.dropout), alphabet


def _words(config: Config, examples: Sequence[Example]) -> tuple[WordEmbedding, Lexicon]:
    settings, seed = config.lexicon, config.training.seed
    texts = [example.text for example in examples]
    if settings.file:
        terms = read_terms(Path(settings.file))
    else:
        terms = mining.merge(
            mining.frequent_entities(examples, settings.min_count) if settings.entities else (),
            mining.frequent_words(mining.segment(texts), settings.min_count),
            _words_of_file(Path(settings.vectors), texts, settings.common_words) if settings.vectors else (),
        )
    terms = mining.merge(shipped_terms() if settings.shipped else (), terms)
    # In order, they make the matcher quicker to build whenever the model is opened.
    terms = sorted(term for term in terms if len(term.text) >= settings.min_length)
    lexicon = Lexicon(terms).counted(texts)
    words = [term.text for term in terms]
    if settings.vectors:
        known = vectors.read_vectors(Path(settings.vectors), {*words, *"".join(words)})
    else:
        known = vectors.word_vectors(mining.segment(texts, terms), settings.size, seed)
    table = torch.from_numpy(vectors.embedding_table(words, known, seed))
    return WordEmbedding(lexicon.terms, table, settings), lexicon


def _words_of_file(path: Path, texts: list[str], common: int) -> list[Term]:
    """The first words of a word2vec file, which are its commonest, and those of the rest that the texts hold."""
    words = (Term(word) for word in vectors.read_words(path) if word.strip())
    terms = list(islice(words, common))
    text = "\n".join(texts)
    while chunk := list(islice(words, 100_000)):
        terms += [chunk[index] for index in sorted({index for index, _, _ in Lexicon(chunk).matches(text)})]
    return terms
