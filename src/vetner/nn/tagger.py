"""The one tagger that every preset configures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from vetner.features.characters import PADDING
from vetner.nn.bert import Bert
from vetner.nn.characters import CharacterEmbedding, PerValue, PinyinCNN
from vetner.nn.config import NetworkConfig
from vetner.nn.crf import CRF
from vetner.nn.encoders import SelfAttention, dropout, encoder_layers
from vetner.nn.flat import Flat, Mect
from vetner.nn.lr_cnn import RethinkingCNN
from vetner.nn.wc_lstm import WordCharacterLSTM
from vetner.nn.words import LexiconAdapter, Matches, SoftLexicon, WordEmbedding
from vetner.runtime.tags import tag_count


@dataclass
class Inputs:
    """The modules that are built from data. Those left out are switched off."""

    chars: CharacterEmbedding | None = None
    bert: Bert | None = None
    pinyin: PinyinCNN | None = None
    glyph: PerValue | None = None
    words: WordEmbedding | None = None


class Output(NamedTuple):
    emissions: Tensor  # [text, position, tag], with the tags of all layers side by side
    states: Tensor  # [text, position, size]
    summary: Tensor  # [text, size]: BERT's [CLS] state, or else the mean state


def _word_encoder(
    config: NetworkConfig, inputs: int, word_size: int
) -> WordCharacterLSTM | RethinkingCNN | Flat | Mect | None:
    """The encoder, if it is one that takes matched words beside the characters."""
    encoder, glyph_size = config.encoder, config.glyph.size
    match encoder.kind:
        case "wc-lstm":
            return WordCharacterLSTM(inputs, word_size, encoder.size)
        case "lr-cnn":
            return RethinkingCNN(inputs, word_size, encoder.size, encoder.layers)
        case "flat":
            return Flat(inputs, word_size, encoder.size, encoder.heads)
        case "mect":
            return Mect(inputs - glyph_size, word_size, glyph_size, encoder.size, encoder.heads)
    return None


class Tagger(nn.Module):
    def __init__(self, config: NetworkConfig, inputs: Inputs, layer_labels: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self.layer_labels = layer_labels
        self.chars, self.bert, self.words = inputs.chars, inputs.bert, inputs.words
        self.pinyin: nn.Module | None = inputs.pinyin
        self.glyph: nn.Module | None = inputs.glyph
        self.softlexicon = SoftLexicon(self.words.size) if self.words and config.softlexicon.enabled else None
        self.adapter, self.adapter_layer = None, config.adapter.layer
        if self.words and self.bert and config.adapter.enabled:
            self.adapter = LexiconAdapter(self.words.size, self.bert.size)

        size = sum(part.size for part in (self.chars, self.bert, inputs.pinyin, inputs.glyph, self.softlexicon) if part)
        self.word_encoder = _word_encoder(config, size, self.words.size) if self.words else None
        size = self.word_encoder.size if self.word_encoder else size
        layers = encoder_layers(config.encoder, size)
        size = layers[-1].size if layers else size
        self.encoder = nn.ModuleList(layers)
        attention = config.attention
        self.attention = SelfAttention(size, attention.size, attention.heads) if attention.enabled else None
        self.dropout = config.encoder.dropout
        self.tag_counts = [tag_count(len(labels)) for labels in layer_labels]
        self.projection = nn.Linear(size, sum(self.tag_counts))
        self.crfs = nn.ModuleList(CRF(len(labels)) for labels in layer_labels)

    def forward(self, arrays: Mapping[str, Tensor]) -> Output:
        chars = arrays["chars"]
        real = chars != PADDING
        parts = [part(chars) for part in (self.chars, self.glyph) if part]
        second_stream = [parts.pop()] if isinstance(self.word_encoder, Mect) else []
        if self.pinyin:
            parts.append(self.pinyin(arrays["syllables"]))
        adapt = summary = None
        if self.softlexicon:
            parts.append(self.softlexicon(self.words, arrays["words"], arrays["roles"]))
        if self.words and (self.adapter or self.word_encoder):
            vectors, frequencies = self.words(arrays["words"])
            if self.adapter:  # [CLS] and [SEP] have no words
                pad = nn.functional.pad
                adapt = partial(
                    self.adapter, vectors=pad(vectors, (0, 0, 0, 0, 1, 1)), present=pad(frequencies, (0, 0, 1, 1)) > 0
                )
        if self.bert:
            framed = self.bert(chars, adapt, self.adapter_layer)
            parts.append(framed[:, 1:-1])
            summary = framed[:, 0]

        states = torch.cat(parts, dim=2)
        if self.words and self.word_encoder:
            lengths = self.words.lengths[arrays["words"]] * (frequencies > 0)
            matches = Matches(dropout(vectors, self.dropout, self.training), lengths, arrays["roles"])
            states = self.word_encoder(dropout(states, self.dropout, self.training), real, matches, *second_stream)
        for layer in self.encoder:
            states = layer(dropout(states, self.dropout, self.training), real)
        if self.attention:
            states = self.attention(states, real)
        if summary is None:
            summary = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        return Output(self.projection(dropout(states, self.dropout, self.training)), states, summary)
