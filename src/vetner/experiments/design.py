"""An experiment's TOML file: which models to train, how often, and what to compare them with."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError, model_validator

from vetner.errors import VetnerError, located
from vetner.training.config import Config, flatten, load_config, read_toml

READY = {path.stem: path for path in sorted((Path(__file__).parent / "ready").glob("*.toml"))}


class Entry(BaseModel):
    """One model. Its other keys are settings."""

    model_config = ConfigDict(extra="allow", frozen=True)

    preset: str | None = None  # by default, the entry's name
    seeds: PositiveInt | None = None
    against: str | None = None


class Design(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str = ""
    models: Annotated[dict[str, Entry], Field(min_length=1)]
    baseline: str | None = None  # by default, the first model
    seeds: PositiveInt = 1
    shares: Annotated[list[Annotated[float, Field(gt=0, le=1)]], Field(min_length=1)] = [1]
    longer: Annotated[float, Field(ge=0, le=1)] = 0  # a share gets `share ** -longer` times the epochs
    cost: bool = False
    like: str | None = None
    settings: dict[str, Any] = {}
    attention_settings: dict[str, Any] = {}
    bert_settings: dict[str, Any] = {}

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name in (self.baseline, *(entry.against for entry in self.models.values())):
            if name is not None and name not in self.models:
                raise ValueError(f"{name!r} is not one of the models. Choose from {', '.join(self.models)}")
        if self.like is not None and self.like not in READY:
            raise ValueError(f"like is {self.like!r}. Choose from {', '.join(READY)}")
        return self

    def against(self, name: str) -> str:
        return self.models[name].against or self.baseline or next(iter(self.models))

    def config(self, name: str, values: Mapping[str, Any], share: float = 1) -> Config:
        """Lay over the preset the settings of `like`, of the experiment, and of the model; then `values`."""
        entry = self.models[name]
        preset, own = entry.preset or name, flatten(entry.model_extra or {}) | dict(values)
        designs = [read_design(READY[self.like]), self] if self.like else [self]

        def laid(attends: bool = False, with_bert: bool = False) -> Config:
            shared: dict[str, Any] = {}
            for design in designs:
                shared |= flatten(design.settings)
                shared |= flatten(design.attention_settings if attends else {})
                shared |= flatten(design.bert_settings if with_bert else {})
            return load_config(preset, values=shared | own)

        with located(f"models.{name}"):
            plain = laid()
            config = laid(plain.attention.enabled or plain.encoder.attends, plain.bert.enabled)
        counts = {key: round(getattr(config.training, key) * share**-self.longer) for key in ("epochs", "patience")}
        return config.model_copy(update={"training": config.training.model_copy(update=counts)})


def design_file(name: str) -> Path:
    """A ready-made experiment's file, or the one at this path."""
    path = READY.get(name.lower(), Path(name))
    if not path.is_file():
        raise VetnerError(f"There is no experiment {name!r}. Give a TOML file, or one of {', '.join(READY)}.")
    return path


def read_design(path: Path) -> Design:
    try:
        return Design.model_validate(read_toml(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["ctx"]["error"] if first["type"] == "value_error" else f"{place}: {first['msg']}"
        raise VetnerError(f"{path}: {cause}. See docs/experiments.md.") from None
