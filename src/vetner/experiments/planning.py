"""From experiments and data to the distinct runs that they need."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from vetner import __version__
from vetner.document import Document
from vetner.errors import VetnerError, located
from vetner.experiments.design import design_file, read_design
from vetner.experiments.records import Plan, Row, spans_of
from vetner.experiments.sampling import few_shot, sample
from vetner.training.config import Config
from vetner.training.examples import split_off_dev

log = logging.getLogger(__name__)

_PATHS = (("chars", "vectors"), ("bert", "name"), ("glyph", "font"), ("lexicon", "file"), ("lexicon", "vectors"))


@dataclass(frozen=True)
class Data:
    train: Sequence[Document]
    dev: Sequence[Document]
    test: Sequence[Document]


@dataclass
class Run:
    key: str
    name: str
    config: Config
    data: Data
    cost: bool = False


def prepared(
    train: Sequence[Document], dev: Sequence[Document] | None, test: Sequence[Document], characters: int | None
) -> Data:
    """The same dev data and the same sample serve every model and seed."""
    if dev is None:
        train, dev = split_off_dev(train, 0.1, 0)
    if characters:
        train = sample(train, characters, 0)
    known = {entity.label for document in train for entity in document.entities}
    for option, documents in (("--train", train), ("--dev", dev), ("--test", test)):
        if not any(entity.label in known for document in documents for entity in document.entities):
            wanted = f"entities labelled {', '.join(sorted(known))}" if known else "entities"
            raise VetnerError(f"The {option} data has no {wanted}. Give data that is labelled, and all alike.")
    seen = {document.text for document in (*train, *dev)}
    if repeats := sum(document.text in seen for document in test):
        log.warning("%d of %d test documents are in the training or dev data too.", repeats, len(test))
    return Data(train, dev, test)


def plan_runs(
    experiments: Sequence[str], data: Data, values: Mapping[str, Any], seeds: int | None
) -> tuple[dict[str, Plan], list[Run]]:
    """Each experiment's plan by its name, and the runs: long ones first, and every model's first seed before others."""
    plans: dict[str, Plan] = {}
    runs: dict[str, Run] = {}
    order: dict[str, tuple[float, int]] = {}
    contents = cache(_contents)

    @cache
    def part(share: float, seed: int) -> tuple[Data, str]:
        sets = few_shot(data.train, share, seed), data.dev, data.test
        return Data(*sets), _digest([([document.text for document in each], spans_of(each)) for each in sets])

    for path in dict.fromkeys(map(design_file, experiments)):
        if path.stem.lower() in ("runs", *map(str.lower, plans)):
            raise VetnerError(f"{path}: the name {path.stem!r} is taken in the output folder. Rename the file.")
        design, rows = read_design(path), []
        for name, entry in design.models.items():
            with located(path):
                first = design.config(name, values).training.seed
            for share in sorted(set(design.shares)):
                rows.append(Row(model=name, share=share, against=design.against(name), runs=[]))
                for seed in range(first, first + (seeds or entry.seeds or design.seeds)):
                    config = design.config(name, {**values, "training.seed": seed}, share)
                    used, fingerprint = part(share, seed if share < 1 else 0)
                    settings = _in_effect(config)
                    for section, setting in _PATHS:
                        if given := settings.get(section, {}).get(setting):
                            settings[section][setting] = contents(given)
                    key = _digest([__version__, settings, fingerprint])[:16]
                    title = f"{name}, seed {seed}" + f", on {100 * share:g}%" * (share < 1)
                    runs.setdefault(key, Run(key, title, config, used)).cost |= design.cost
                    order[key] = -share, seed
                    rows[-1].runs.append(key)
        title, gold = design.title or path.stem, spans_of(data.test)
        plans[path.stem] = Plan(title=title, data=_described(data), cost=design.cost, rows=rows, gold=gold)
    return plans, sorted(runs.values(), key=lambda run: order[run.key])


def _in_effect(config: Config) -> dict[str, Any]:
    """The settings without those of parts that are off, so that one model is one run under any name."""
    unused = {"preset"} if config.uses_lexicon else {"preset", "lexicon"}
    if config.contrastive.kind == "none":
        unused.add("contrastive")
    return {name: part for name, part in config.model_dump(exclude=unused).items() if part.get("enabled", True)}


def _contents(name: str) -> str:
    """A file or folder counts by what it holds, wherever it lies. Any other name stands for itself."""
    path = Path(name)
    digests = []
    for file in filter(Path.is_file, sorted(path.glob("[!.]*")) if path.is_dir() else [path]):
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return " ".join(digests) or name


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _described(data: Data) -> str:
    return " ".join(
        f"{name}: {len(part):,} documents, {sum(len(document.text) for document in part):,} characters, "
        f"{sum(len(document.entities) for document in part):,} entities."
        for name, part in (("Train", data.train), ("Dev", data.dev), ("Test", data.test))
    )
