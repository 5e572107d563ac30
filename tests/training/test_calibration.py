from dataclasses import replace

import pytest
from samples import ROOT, spans

from vetner.evaluation import Scheme
from vetner.extraction import Extractor
from vetner.formats import read_labelled
from vetner.runtime.decoder import Decoder
from vetner.runtime.folder import BUNDLED, open_model
from vetner.training.calibration import best_temperature, divide_scores
from vetner.training.config import continued_config
from vetner.training.inference import as_model
from vetner.training.restore import restore_tagger

DEV = read_labelled(ROOT / "corpus" / "dev")


def test_the_temperature_undoes_overconfidence():
    model = open_model()
    layers = [Decoder(layer.labels, 2 * layer.transitions) for layer in model.layers]
    overconfident = replace(model, network=lambda arrays: 2 * model.network(arrays), layers=layers)
    assert best_temperature(model, DEV, Scheme()) == pytest.approx(1, abs=0.11)
    assert best_temperature(overconfident, DEV, Scheme()) == 2
    assert best_temperature(overconfident, DEV[:1], Scheme()) == 1


def test_dividing_the_scores_makes_the_model_less_sure():
    model = open_model()
    tagger = restore_tagger(BUNDLED, model, continued_config(BUNDLED), [layer.labels for layer in model.layers])
    before = Extractor(as_model(tagger, model.featurizer, model.windowing))(DEV[0])
    divide_scores(tagger, 2)
    after = Extractor(as_model(tagger, model.featurizer, model.windowing))(DEV[0])
    assert set(spans(after)) >= {(e.start, e.end, e.label) for e in before.entities if e.score > 0.99}
    assert sum(e.score for e in after.entities) < sum(e.score for e in before.entities)
