"""Saving a tagger's weights in its model folder, and taking them up again."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from vetner.errors import VetnerError
from vetner.features import Featurizer
from vetner.features.words import FIRST_WORD
from vetner.nn.bert import Bert
from vetner.nn.characters import CharacterEmbedding, PinyinCNN
from vetner.nn.tagger import Inputs, Tagger
from vetner.nn.words import WordEmbedding
from vetner.runtime.folder import WEIGHTS
from vetner.runtime.model import Model
from vetner.runtime.tags import OUTSIDE
from vetner.training.config import Config
from vetner.training.glyphs import glyph_network

Layers = Sequence[Sequence[str]]


def save_weights(folder: Path, tagger: Tagger, half: bool) -> None:
    weights = {
        name: (value.half() if half and value.is_floating_point() else value).contiguous()
        for name, value in tagger.state_dict().items()
    }
    metadata = None
    if bert := tagger.bert:
        shape = {key: value for key, value in bert.model.config.to_dict().items() if key != "_name_or_path"}
        metadata = {"bert": json.dumps({"shape": shape, "first": bert.first, "last": bert.last})}
    (folder / WEIGHTS).write_bytes(save(weights, metadata))


def restore_tagger(folder: Path, model: Model, config: Config, layers: Layers) -> Tagger:
    """The tagger of `model`, opened from `folder`, for `layers`: its own labels in order, and then any new ones."""
    try:
        with safe_open(folder / WEIGHTS, "pt") as file:
            stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            metadata = file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise VetnerError(f"{folder}: cannot read {WEIGHTS} ({error}). Copy the whole folder again.") from None
    weights = {name: value.float() if value.is_floating_point() else value for name, value in stored.items()}
    torch.manual_seed(config.training.seed)
    tagger = Tagger(config, _inputs(config, model.featurizer, weights, metadata), layers)

    # Old tags keep their scores. A new one starts a little behind its layer's O: near enough to be learnt quickly.
    state = tagger.state_dict()
    old_counts = [len(layer.transitions) - 1 for layer in model.layers]
    for name, behind in (("projection.weight", 0), ("projection.bias", 3)):
        for old, new in zip(weights[name].split(old_counts), state[name].split(tagger.tag_counts), strict=False):
            new[: len(old)], new[len(old) :] = old, old[OUTSIDE] - behind
    for depth, count in enumerate(old_counts):
        states = torch.tensor([*range(count), -1])
        state[f"crfs.{depth}.transitions"][states[:, None], states] = weights[f"crfs.{depth}.transitions"]
    tagger.load_state_dict(state | {k: v for k, v in weights.items() if not k.startswith(("projection.", "crfs."))})
    return tagger


def _inputs(
    config: Config, featurizer: Featurizer, weights: dict[str, torch.Tensor], metadata: dict[str, str]
) -> Inputs:
    inputs = Inputs()
    if config.chars.enabled:
        inputs.chars = CharacterEmbedding(weights["chars.embedding.weight"], config.chars.dropout)
    if config.bert.enabled:
        from vetner.training.pretrained import untrained_model  # transformers takes seconds to import

        bert = json.loads(metadata["bert"])
        inputs.bert = Bert(untrained_model(bert["shape"]), weights["bert.tokens"], bert["first"], bert["last"])
    if config.glyph.enabled:
        inputs.glyph = glyph_network(config.glyph, featurizer.alphabet, weights.get("glyph.components"))
    if featurizer.pinyin is not None:
        inputs.pinyin = PinyinCNN(list(featurizer.pinyin.usual), config.pinyin.size)
    if featurizer.lexicon is not None:
        inputs.words = WordEmbedding(featurizer.lexicon.terms, weights["words.own.weight"][FIRST_WORD:], config.lexicon)
    return inputs
