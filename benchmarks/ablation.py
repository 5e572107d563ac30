"""What each feature, augmentation and amount of text adds to `fast`, in short runs on a sample of the corpus.

Finished runs are kept in --runs and skipped, and an unfinished one resumes.
"""

import argparse
import logging
import random
from bisect import bisect
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import vetner
from vetner.evaluation import score
from vetner.formats import read_labelled
from vetner.training.config import load_config
from vetner.training.run import train

CORPUS = Path(__file__).parent.parent / "corpus"
SAMPLE = 150_000
BASELINE = {"training.epochs": 8, "augment.swaps": 0, "augment.typos": 0, "augment.punctuation": 0}


class Run(NamedTuple):
    values: dict[str, Any]
    characters: int = SAMPLE
    preset: str = "fast"
    teacher: str = ""


RUNS = {
    "baseline": Run(BASELINE),
    "baseline-seed-1": Run(BASELINE | {"training.seed": 1}),
    "swaps": Run(BASELINE | {"augment.swaps": 0.15}),
    "typos": Run(BASELINE | {"augment.typos": 0.02}),
    "punctuation": Run(BASELINE | {"augment.punctuation": 0.1}),
    "long": Run(BASELINE | {"training.epochs": 20}),
    "long-augmented": Run(
        {"training.epochs": 20, "augment.swaps": 0.15, "augment.typos": 0.005, "augment.punctuation": 0.03}
    ),
    "pinyin": Run(BASELINE | {"pinyin.enabled": True}),
    "attention": Run(BASELINE | {"attention.enabled": True, "attention.size": 128, "attention.heads": 4}),
    "learnt-characters": Run(BASELINE | {"chars.vectors": ""}),
    "no-shipped-names": Run(BASELINE | {"lexicon.shipped": False}),
    "no-lexicon": Run(BASELINE | {"softlexicon.enabled": False}),
    "quarter": Run(BASELINE, SAMPLE // 4),
    "half": Run(BASELINE, SAMPLE // 2),
    "glyph": Run(BASELINE | {"glyph.enabled": True}),
    "teacher": Run(
        {"training.epochs": 2, "training.batch_size": 4, "training.precision": "bfloat16"}, preset="bert-crf"
    ),
    "student": Run(BASELINE, teacher="teacher"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(RUNS), help=f"some of {', '.join(RUNS)}; default: all")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds livestock-prose")
    parser.add_argument("--runs", type=Path, default=Path("runs/ablation"))
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("vetner").setLevel(logging.INFO)

    corpus, dev = read_labelled(CORPUS / "train"), read_labelled(CORPUS / "dev")
    prose = read_labelled(arguments.data / "livestock-prose" / "dev.jsonl")
    random.Random(0).shuffle(corpus)
    sizes = list(accumulate(len(document.text) for document in corpus))
    print("| Run | corpus/dev | livestock-prose |\n| --- | --- | --- |")
    for name in arguments.names:
        run, folder = RUNS[name], arguments.runs / name
        if not folder.exists():
            sample = corpus[: bisect(sizes, run.characters)]
            teacher = arguments.runs / run.teacher if run.teacher else None
            train(sample, folder, load_config(run.preset, values=run.values), dev=dev, teacher=teacher)
        extractor = vetner.load(folder, threads=1)
        scores = [f"{100 * score(gold, extractor.pipe(gold)).overall.f1:.1f}" for gold in (dev, prose)]
        print(f"| {name} | {' | '.join(scores)} |", flush=True)


if __name__ == "__main__":
    main()
