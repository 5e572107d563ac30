"""All the settings of a training run, gathered from a preset, a file and single values."""

import json
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from vetner.errors import VetnerError
from vetner.files import read_text
from vetner.nn.config import NetworkConfig, Section, Share
from vetner.runtime.folder import CONFIG

PRESETS = {path.stem: path for path in sorted((Path(__file__).parent / "presets").glob("*.toml"))}
DEFAULT_PRESET = "fast"

# What may change when a trained model is taken further, and how such a run differs by default from the first.
_FREE = re.compile(r"(training|augment|teacher|contrastive|export)\.|.*\.dropout|glyph\.font")
_CONTINUING = {
    "augment.swaps": 0,  # the old lexicon's names would teach the old conventions
    "training.epochs": 10,
    "training.patience": 10,
    "training.batch_size": 16,
    "training.learning_rate": 0.002,
    "training.precision": "float32",
    "training.seed": 0,
    "export.half": False,
}


class WindowConfig(Section):
    size: PositiveInt = 256
    overlap: PositiveInt = 64
    pack: NonNegativeInt = 0

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if 2 * self.overlap > self.size or self.pack > self.size:
            raise ValueError("window.size must be at least window.pack, and at least twice window.overlap")
        return self


class TrainingConfig(Section):
    epochs: PositiveInt = 80
    patience: PositiveInt = 8
    batch_size: PositiveInt = 16
    min_batches: PositiveInt = 1
    learning_rate: PositiveFloat = 0.002
    bert_learning_rate: PositiveFloat = 1e-5
    schedule: Literal["constant", "linear"] = "constant"
    weight_decay: NonNegativeFloat = 0
    clip: PositiveFloat = 5
    average: Share = 0
    precision: Literal["float32", "bfloat16"] = "float32"
    dev_share: Annotated[float, Field(gt=0, lt=1)] = 0.1
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class AugmentConfig(Section):
    swaps: Share = 0
    typos: Share = 0
    punctuation: Share = 0


class TeacherConfig(Section):
    copies: NonNegativeInt = 1
    swaps: Share = 0.4


class ExportConfig(Section):
    half: bool = False
    int8: bool = False


class Config(NetworkConfig):
    preset: str = DEFAULT_PRESET
    window: WindowConfig = WindowConfig()
    training: TrainingConfig = TrainingConfig()
    augment: AugmentConfig = AugmentConfig()
    teacher: TeacherConfig = TeacherConfig()
    export: ExportConfig = ExportConfig()


def load_config(preset: str | None = None, file: Path | None = None, values: Mapping[str, Any] | None = None) -> Config:
    """Lay `file` over the preset, and `values`, which has keys such as `encoder.size`, over both."""
    own = (_read(file) if file else {}) | dict(values or {})
    preset = str(preset or own.get("preset", DEFAULT_PRESET)).lower()
    return _validated(_preset(preset) | own | {"preset": preset})


def continued_config(model: Path, file: Path | None = None, values: Mapping[str, Any] | None = None) -> Config:
    """The settings for training the model in the folder `model` further."""
    own = (_read(file) if file else {}) | dict(values or {})
    config = _validated(flatten(json.loads(read_text(model / CONFIG))) | _CONTINUING | own)
    if fixed := [key for key in own if not _FREE.match(key)]:
        raise VetnerError(f"{fixed[0]} is fixed by the model that --from names. Leave it out, or train afresh.")
    return config


def _validated(settings: Mapping[str, Any]) -> Config:
    known = flatten(Config.model_construct().model_dump())
    nested: dict[str, Any] = {}
    for key, value in settings.items():
        if key not in known:
            nearest = get_close_matches(key, known, 1, cutoff=0)[0]
            raise VetnerError(f"There is no setting {key!r}. Did you mean {nearest!r}? See docs/configuration.md.")
        section, _, name = key.rpartition(".")
        (nested.setdefault(section, {}) if section else nested)[name] = value
    try:
        return Config.model_validate(nested)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "value_error":
            raise VetnerError(f"These settings do not fit: {first['ctx']['error']}.") from None
        raise VetnerError(f"{'.'.join(map(str, first['loc']))} is {first['input']!r}. {first['msg']}.") from None


def _preset(name: str) -> dict[str, Any]:
    if name not in PRESETS:
        raise VetnerError(f"There is no preset {name!r}. Choose from {', '.join(PRESETS)}.")
    settings = _read(PRESETS[name])
    return _preset(settings["preset"]) | settings if "preset" in settings else settings


def _read(file: Path) -> dict[str, Any]:
    return flatten(read_toml(file))


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise VetnerError(f"{file}: this is not TOML: {error}. Put a Windows path in single quotes.") from None


def flatten(settings: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= {f"{key}.{name}": inner for name, inner in value.items()} if isinstance(value, dict) else {key: value}
    return flat
