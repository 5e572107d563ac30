"""What every model must do, checked on each preset made small."""

import json
import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import torch
from samples import TINY, TRAINING, WITHOUT_TRAINING, documents, found, spans
from transformers import AutoConfig, AutoModel

import vetner
from vetner.features.characters import FIRST_ID
from vetner.formats import jsonl
from vetner.runtime.folder import open_model
from vetner.training import run
from vetner.training.assembly import assemble
from vetner.training.config import PRESETS, load_config
from vetner.training.examples import choose_windowing, make_examples
from vetner.training.inference import as_model
from vetner.training.objective import Objective
from vetner.training.restore import restore_tagger

GOLD = documents(*TRAINING)
WINDOWS = ["牛", "病鹿瘤胃鼓气🐷,用伊维菌素后产奶量减少了很多", "仔猪腹泻"]
MODELS = [
    *((preset, {}) for preset in PRESETS),
    (
        "pgla-dcner",
        {"chars.enabled": False, "bert.enabled": True, "glyph.kind": "tianzige", "contrastive.kind": "sentence"},
    ),
    ("fast", {"contrastive.kind": "entity", "encoder.layers": 2, "export.int8": False}),
]


def built(config):
    examples = make_examples(GOLD, choose_windowing(GOLD, config.window))
    return *assemble(config, examples), examples


def assert_every_parameter_learns(config):
    tagger, featurizer, examples = built(config)
    Objective(config, tagger, featurizer)(*examples).backward()
    assert [name for name, value in tagger.named_parameters() if value.grad is None or not value.grad.any()] == []


@pytest.mark.parametrize(
    ("preset", "values"), MODELS, ids=[f"{preset}{'+' * bool(values)}" for preset, values in MODELS]
)
def test_preset(preset, values, tiny_bert, tmp_path, monkeypatch):
    bert = shutil.copytree(tiny_bert, tmp_path / "bert")
    config = load_config(preset, values=TINY | {"bert.name": str(bert)} | values)
    assert_every_parameter_learns(config)

    trained = []
    write_model = run.write_model
    monkeypatch.setattr(run, "write_model", lambda *given: trained.append(as_model(*given[2:])) or write_model(*given))
    assert run.train(GOLD, tmp_path / "model", config, dev=GOLD, device="cpu").overall.f1 == 1

    shutil.rmtree(bert)
    monkeypatch.delattr("socket.socket")
    moved = (tmp_path / "model").rename(tmp_path / "别处")
    assert list(map(spans, vetner.load(moved).pipe(GOLD))) == list(map(spans, GOLD))

    (original,), exported = trained, open_model(moved)
    tagger = restore_tagger(moved, exported, config, [layer.labels for layer in exported.layers])
    expected = original.network(original.featurizer(WINDOWS))
    for model in (original, exported, as_model(tagger, exported.featurizer, exported.windowing)):
        batch = model.network(model.featurizer(WINDOWS))
        for row, window in enumerate(WINDOWS):
            alone = model.network(model.featurizer([window]))[0]
            np.testing.assert_allclose(alone, batch[row, : len(window)], atol=2e-4)
            rounded = model is exported and config.export.int8
            np.testing.assert_allclose(alone, expected[row, : len(window)], atol=0.5 if rounded else 2e-4)


@pytest.mark.parametrize("part", ["chars", "pinyin", "glyph", "softlexicon", "attention"])
def test_each_part_of_pgla_dcner_can_be_switched_off(part):
    config = load_config("pgla-dcner", values=TINY | {f"{part}.enabled": False})
    assert getattr(built(config)[0], part) is None
    assert_every_parameter_learns(config)


def test_glyphs_tell_apart_characters_that_training_never_saw():
    tagger, featurizer, _ = built(load_config("pgla-dcner", values=TINY))
    arrays = {name: torch.from_numpy(array) for name, array in featurizer(["骟蚴"]).items()}
    assert torch.equal(*tagger.eval().chars(arrays["chars"])[0])
    assert not torch.equal(*tagger.glyph(arrays["chars"])[0])
    assert not torch.equal(*tagger.pinyin(arrays["syllables"])[0])


def test_the_real_bert(tmp_path):
    values = {"bert.layers": 2, "training.epochs": 10, "training.batch_size": 3}
    config = load_config(
        "pdcner", values=values | {"training.bert_learning_rate": 2e-4, "training.learning_rate": 5e-3}
    )
    tagger, featurizer, _ = built(config)
    assert len(tagger.bert.layers()) == 2
    assert tagger.bert.tokens[FIRST_ID + featurizer.alphabet.index("臌")] >= 21_128  # past the checkpoint's vocabulary

    assert run.train(GOLD, tmp_path / "model", config, dev=GOLD, device="cpu").overall.f1 == 1
    extractor = vetner.load(tmp_path / "model")
    assert [[e.score for e in d.entities] for d in extractor.pipe(GOLD)] == [
        [e.score for e in extractor(d).entities] for d in GOLD
    ]
    sentence = GOLD[1].text
    texts = ["\n".join([sentence] * 340), sentence[:-1] * 390]  # 5,000 characters in lines, and with no break at all
    command = [sys.executable, "-c", WITHOUT_TRAINING, "extract", "--model", tmp_path / "model"]
    content = "\n".join(json.dumps({"text": text}) for text in texts)
    output = subprocess.run(command, input=content, capture_output=True, encoding="utf-8", check=True).stdout
    lines, unbroken = jsonl.read(output, "output")
    assert found(lines) == found(GOLD[1]) * 340
    starts = [entity.start for entity in unbroken.entities]
    assert max(after - before for before, after in pairwise([0, *starts, len(unbroken.text)])) < 2 * len(sentence)


@pytest.mark.parametrize("kind", ["roberta", "electra", "distilbert"])
def test_other_bert_like_models_take_the_adapter(kind, tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / kind)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 0}
    AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=100, **sizes)).save_pretrained(folder)
    config = load_config("pdcner", values=TINY | {"bert.name": str(folder), "bert.layers": 1})
    assert_every_parameter_learns(config)
