"""What every model must do, checked on each preset made small."""

import shutil

import numpy as np
import pytest
import torch
from samples import TINY, TRAINING, documents, spans

import vetner
from vetner.features.characters import FIRST_ID
from vetner.runtime.folder import open_model
from vetner.text.fold import fold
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
    ("pgla-dcner", {"chars.enabled": False, "bert.enabled": True, "contrastive.kind": "sentence"}),
    ("fast", {"contrastive.kind": "entity", "encoder.layers": 1}),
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
            for scores in (batch[row, : len(window)], model.network(model.featurizer([window]))[0]):
                np.testing.assert_allclose(scores, expected[row, : len(window)], atol=2e-4)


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
    model = open_model(tmp_path / "model")
    sentence = GOLD[1].text
    separate = vetner.load(tmp_path / "model")("\n".join([sentence] * 340))
    assert spans(separate) == [
        (s + i * (len(sentence) + 1), e + i * (len(sentence) + 1), label)
        for i in range(340)
        for s, e, label in spans(GOLD[1])
    ]
    unbroken = fold(sentence[:-1] * 390)
    assert len(unbroken) > 5_000 and max(end for _, end in model.windowing.windows(unbroken)) == len(unbroken)
    assert vetner.load(tmp_path / "model")(unbroken).entities[-1].start > len(unbroken) - 2 * len(sentence)
