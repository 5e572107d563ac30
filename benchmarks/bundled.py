"""The model card's figures that `vetner evaluate` does not give: registers, negation, calibration and agreement."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import vetner
from vetner import Document
from vetner.evaluation import Scheme, score
from vetner.formats import read_labelled

CORPUS = Path(__file__).parent.parent / "corpus"


def f1(gold: Sequence[Document], predicted: Sequence[Document], flag: str = "") -> str:
    """Of all entities, or of those that have `flag` set."""
    gold, predicted = (
        [replace(d, entities=tuple(e for e in d.entities if not flag or getattr(e, flag))) for d in side]
        for side in (gold, predicted)
    )
    tally = score(gold, predicted).overall
    return f"{100 * tally.f1:.1f} ({tally.gold:,})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds livestock-prose")
    parser.add_argument("--model", type=Path, help="default: the bundled model")
    parser.add_argument("--split", default="dev", choices=["dev", "test"], help="the part of the corpus to score")
    arguments = parser.parse_args()
    extractor = vetner.load(arguments.model)

    prose = read_labelled(arguments.data / "livestock-prose" / "dev.jsonl")
    held_out = read_labelled(CORPUS / arguments.split)
    field = [document for document in held_out if {"record", "chat"} & set(str(document.id).split("-"))]
    print("| F1 (gold entities) | All | Negated | Hypothetical |\n| --- | --- | --- | --- |")
    for name, gold in (
        ("livestock-prose", prose),
        (f"corpus/{arguments.split}", held_out),
        ("records and chat", field),
    ):
        predicted = list(extractor.pipe(gold))
        print(f"| {name} |", " | ".join(f1(gold, predicted, flag) for flag in ("", "negated", "hypothetical")), "|")

    judged = [
        (entity.score or 0, (entity.start, entity.end, entity.label) in Scheme().spans(gold))
        for gold, predicted in zip(prose, extractor.pipe(prose), strict=True)
        for entity in predicted.entities
    ]
    print("\n| Score on livestock-prose | Share of entities | Right |\n| --- | --- | --- |")
    for high, low in pairwise((1, 0.95, 0.8, 0.5, 0)):
        band = [right for probability, right in judged if low < probability <= high]
        print(f"| {low} to {high} | {len(band) / len(judged):.1%} | {sum(band) / max(len(band), 1):.1%} |")

    second = read_labelled(CORPUS / "agreement")
    first = {document.id: document for document in read_labelled(CORPUS / "train")}
    agreement = score([first[document.id] for document in second], second)
    print("\nAgreement of two labellings:", ", ".join(f"{row[0]} {row[3]}" for row in agreement.rows()[1:]))


if __name__ == "__main__":
    main()
