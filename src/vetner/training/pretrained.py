"""Loading a BERT-like checkpoint, and fitting its vocabulary to the training text."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from vetner.errors import VetnerError
from vetner.nn.bert import Bert
from vetner.text.fold import fold
from vetner.training.config import Config

# Chinese checkpoints learnt their punctuation from the full-width forms, which folding has replaced.
_FULL_WIDTH = {fold(mark): mark for mark in "，：；！？（）"}
_ATTENTION = "eager"  # the default exports with a guard against NaN, which costs as much as the softmax


def load_bert(config: Config, seen: str) -> tuple[Bert, str]:
    """Return BERT and its alphabet: `seen`, then the other characters that it knows."""
    name = config.bert.name
    tokenizer, model = _load(config)
    vocabulary = tokenizer.get_vocab()
    tokens = {fold(token): vocabulary[token] for token in sorted(vocabulary) if len(token) == 1}
    tokens |= {c: vocabulary[form] for c in tokens for form in (c, _FULL_WIDTH.get(c)) if form in vocabulary}
    special = (tokenizer.pad_token_id, tokenizer.unk_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id)
    if None in special or all(map(str.isascii, tokens)):
        raise VetnerError(f"{name} is not BERT-like: it needs [CLS], [SEP], and tokens for Chinese characters.")

    missing = [character for character in seen if character not in tokens]
    rows = model.get_input_embeddings().num_embeddings
    if missing:
        weight = model.resize_token_embeddings(rows + len(missing), mean_resizing=False).weight.data
        weight[rows:] = weight[tokenizer.unk_token_id] + weight[rows:] / 4  # apart from the start, but still "unknown"
        tokens |= {character: row for row, character in enumerate(missing, rows)}
    alphabet = "".join(dict.fromkeys([*seen, *tokens]))
    bert = Bert(model, torch.tensor([*special[:2], *(tokens[character] for character in alphabet)]), *special[2:])
    if config.adapter.enabled and config.adapter.layer > len(bert.layers() or ()):
        raise VetnerError(
            f"adapter.layer is {config.adapter.layer}, but {name} has {len(bert.layers() or ())} separate layers here. "
            "Choose an earlier layer."
        )
    return bert, alphabet


def _load(config: Config) -> tuple[Any, Any]:
    name, layers = config.bert.name, config.bert.layers
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        shape = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if layers and layers > shape.num_hidden_layers:
            raise VetnerError(f"bert.layers is {layers}, but {name} has {shape.num_hidden_layers}. Ask for no more.")
        # [CLS] and [SEP] take two positions, and the RoBERTa family reserves two more.
        longest = shape.max_position_embeddings - 4
        if config.window.size > longest:
            raise VetnerError(f"window.size is {config.window.size}, but {name} reads at most {longest}. Lower it.")
        shape.num_hidden_layers = layers or shape.num_hidden_layers
        model = AutoModel.from_pretrained(
            name, config=shape, dtype=torch.float32, attn_implementation=_ATTENTION, trust_remote_code=False
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, AttributeError) as error:
        raise VetnerError(
            f"Cannot load {name} ({str(error).splitlines()[0]}) Set bert.name to a BERT-like hub name or folder. "
            "A hub name needs the network the first time."
        ) from None
    return tokenizer, _without_pooler(model)


def untrained_model(shape: dict[str, Any]) -> Any:
    """A model of the shape that `config.to_dict()` gave, built with no download."""
    return _without_pooler(AutoModel.from_config(AutoConfig.for_model(**shape), attn_implementation=_ATTENTION))


def _without_pooler(model: Any) -> Any:
    if hasattr(model, "pooler"):
        model.pooler = None
    return model
