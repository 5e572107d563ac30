import re

import pytest
from samples import ROOT

from vetner import VetnerError
from vetner.runtime.folder import BUNDLED
from vetner.training.config import PRESETS, Config, continued_config, load_config


def test_values_lie_over_the_file_and_the_file_over_the_preset(tmp_path):
    (tmp_path / "c.toml").write_text('preset = "pgla-dcner"\n[encoder]\nsize = 10\nlayers = 3\n', "utf-8-sig")
    config = load_config(file=tmp_path / "c.toml", values={"encoder.size": "20", "glyph.enabled": "false"})
    assert (config.encoder.size, config.encoder.layers, config.glyph.enabled, config.attention.heads) == (
        20,
        3,
        False,
        10,
    )


@pytest.mark.parametrize(
    ("preset", "values", "message"),
    [
        ("pgla", {}, "Choose from .*pgla-dcner"),
        ("fast", {"encoder.sise": 1}, "Did you mean 'encoder.size'"),
        ("fast", {"training.epochs": "0"}, "training.epochs is '0'"),
        ("fast", {"adapter.enabled": True}, "bert.enabled=true"),
        ("bert-crf", {"bert.enabled": False}, "every input is off"),
        ("pgla-dcner", {"attention.heads": 7}, "multiple"),
    ],
)
def test_mistakes_are_named(preset, values, message):
    with pytest.raises(VetnerError, match=message):
        load_config(preset, values=values)


def test_a_continued_model_keeps_its_shape():
    assert continued_config(BUNDLED, values={"encoder.dropout": 0.1}).encoder.dropout == 0.1
    with pytest.raises(VetnerError, match=r"encoder\.size is fixed"):
        continued_config(BUNDLED, values={"encoder.size": 10})


def test_the_manual_names_every_setting_and_preset():
    settings = Config.model_construct().model_dump()
    keys = {f"{section}.{key}" for section, values in settings.items() if isinstance(values, dict) for key in values}
    for page, names in (("configuration.md", keys), ("models.md", set(PRESETS))):
        assert names <= set(re.findall("`([^`\n]+)`", (ROOT / "docs" / page).read_text("utf-8")))
