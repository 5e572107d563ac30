"""What an output folder keeps. It is all that reports need, and holds no text and no weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.evaluation.scheme import Key
from vetner.files import atomic

FORMAT_VERSION = 1


class Cost(BaseModel):
    training_megabytes: float
    gpu_megabytes: float | None
    characters_per_second: float
    extraction_megabytes: float


class Result(BaseModel):
    """One finished run."""

    config: dict[str, Any]
    characters: int  # of training text
    device: str
    dev_f1: list[float]  # by epoch
    best_epoch: int
    seconds: float  # in training steps
    cost: Cost | None
    predicted: list[list[Key]]  # by test document


class Row(BaseModel):
    model: str
    share: float
    against: str
    runs: list[str]  # a key for each seed


class Plan(BaseModel):
    """One experiment, on one set of data."""

    format: int = FORMAT_VERSION
    title: str
    data: str  # in words
    cost: bool
    rows: list[Row]
    gold: list[list[Key]]


def spans_of(documents: Sequence[Document]) -> list[list[Key]]:
    return [[(entity.start, entity.end, entity.label) for entity in document.entities] for document in documents]


class Folder:
    """`runs/KEY.json` for each finished run, and `NAME/plan.json` beside each experiment's report."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.runs = path / "runs"

    def claim(self) -> None:
        if self.path.is_file() or (any(self.path.glob("[!.]*")) and not (self.runs.is_dir() or self.experiments())):
            raise VetnerError(f"{self.path} holds something other than experiments. Give --output a new folder.")
        self.runs.mkdir(parents=True, exist_ok=True)

    def experiments(self) -> list[str]:
        return sorted(path.parent.name for path in self.path.glob("*/plan.json"))

    def plan(self, name: str) -> Plan:
        return _read(self.path / name / "plan.json", Plan)

    def result(self, key: str) -> Result | None:
        path = self.runs / f"{key}.json"
        return _read(path, Result) if path.exists() else None

    def write_plan(self, name: str, plan: Plan) -> None:
        _write(self.path / name / "plan.json", plan)

    def write_result(self, key: str, result: Result) -> None:
        _write(self.runs / f"{key}.json", result)


def _read[Record: BaseModel](path: Path, kind: type[Record]) -> Record:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError:
        raise VetnerError(f"{path}: this file is damaged. Copy it again, or delete it to have it made anew.") from None


def _write(path: Path, record: BaseModel) -> None:
    with atomic(path) as scratch:
        scratch.write_text(record.model_dump_json(), "utf-8")
