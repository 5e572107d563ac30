"""vetner beside its peers, on the same cores and text: every table of docs/performance.md, and the README's plot."""

import argparse
import cProfile
import json
import pstats
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path

import matplotlib.pyplot as plt
from measure import news, python, seconds, shuffled
from peers import BERT_PRESET, OUTER, PEERS, trained

import vetner
from vetner.evaluation import score
from vetner.formats import read_labelled

HERE = Path(__file__).parent
CORPUS = HERE.parent / "corpus"
EXTRACT = ("-m", "vetner", "extract")
ROUNDS = 3
STAGES = {
    "Folding": "fold.py:fold",
    "Characters and lexicon matches": "featurizer.py:__call__",
    "The network": "folder.py:<lambda>",
    "Decoding and probabilities": "decoder.py:__call__",
    "Negation": "assertions.py:assertions",
    "Concepts": "concepts.py:_link",
}

Figures = dict[str, dict[str, float]]


def table(heading: str, rows: Iterator[str]) -> None:
    print(f"\n| {heading} |\n|{' --- |' * (heading.count('|') + 1)}")
    for row in rows:
        print(f"| {row} |", flush=True)


def compared(folders: dict[str, object], data: Path, figures: Figures) -> Iterator[str]:
    """The recognisers take turns, and each one's best round counts, since a busy machine only ever slows it."""
    measure = partial(python, HERE / "measure.py")
    rounds = [{name: measure(name, folder, data, "time") for name, folder in folders.items()} for _ in range(ROUNDS)]
    for name, folder in folders.items():
        times = [json.loads(runs[name].output) for runs in rounds]
        f = figures[name] = json.loads(measure(name, folder, data, "score", cores=2).output)
        f |= {"speed": max(t["speed"] for t in times), "latency": min(t["latency"] for t in times)}
        accuracy, memory = f"{100 * f['f1']:.1f} | {100 * f['outer']:.1f}", max(r[name].megabytes for r in rounds)
        yield f"{name} | {accuracy} | {f['speed']:,.0f} | {1000 * f['latency']:.2f} | {memory:,.0f}"


def against_peers(figures: Figures) -> Iterator[str]:
    ours, spacy, bert = (figures[name] for name in ("vetner", "spaCy", "BERT-base"))
    yield f"`pipe` against spaCy | {ours['speed'] / spacy['speed']:.2f}×"
    yield f"`pipe` against BERT-base | {ours['speed'] / bert['speed']:.0f}×"
    yield f"One sentence against spaCy | {spacy['latency'] / ours['latency']:.1f}×"
    yield f"An exported BERT preset against the pipeline | {figures[BERT_PRESET]['speed'] / bert['speed']:.2f}×"


def twenty_megabytes(texts: Sequence[str]) -> list[str]:
    documents, many, size = shuffled(texts), [], 0
    while size < 20e6:
        many.append(next(documents))
        size += len(many[-1].encode())
    return many


def growth(many: Sequence[str]) -> Iterator[str]:
    few, pipe = many[: len(many) // 10], vetner.load(threads=1).pipe
    small, large = (seconds(lambda part: sum(1 for _ in pipe(part)), part) for part in (few, many))
    yield f"Ten times the documents, through `pipe` | {large / small:.1f}× the time"
    short, long = (seconds(lambda part: list(pipe(["".join(part)])), part) for part in (few, many))
    yield f"Ten times the text, as one document | {long / short:.1f}× the time"


def large_file(many: Sequence[str], scratch: Path) -> Iterator[str]:
    file, pipe = scratch / "texts.jsonl", vetner.load(threads=1).pipe
    file.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in many), "utf-8")
    extract = partial(python, *EXTRACT, file, "--output", scratch / "found.jsonl")
    rounds = [(seconds(lambda: sum(1 for _ in pipe(many))), extract(cores=1), extract(cores=2)) for _ in range(2)]
    library, one, two = map(min, zip(*rounds, strict=True))
    yield f"`vetner extract` on 20 MB, against `pipe` | {library / one.seconds:.0%}"
    each = " and ".join(f"{single.seconds / double.seconds:.2f}×" for _, single, double in rounds)
    yield f"The same on two cores, against one | {one.seconds / two.seconds:.2f}× (by round, {each})"
    yield f"Its peak memory on one core, and on two | {one.megabytes:.0f} MB, {two.megabytes:.0f} MB"


def start_up() -> Iterator[str]:
    ours, floor = (
        statistics.median(python(*arguments, cores=2).seconds for _ in range(15))
        for arguments in ((*EXTRACT, "--text", "病牛瘤胃鼓气，未见腹泻。"), ("-c", "import onnxruntime"))
    )
    yield f"`vetner extract --text`, against importing ONNX Runtime | {ours / floor:.1f}× ({ours:.2f} s)"


def training(spacy: Path, scratch: Path) -> Iterator[str]:
    best, spent = json.loads((spacy / "best.json").read_bytes())
    dev = read_labelled(CORPUS / "dev")
    for epochs in count(1):
        output = scratch / f"model-{epochs}"
        options = ("--dev", CORPUS / "dev", "--epochs", epochs, "--device", "cpu", "--output", output)
        run = python("-m", "vetner", "train", CORPUS / "train", *options)
        if (f1 := score(dev, vetner.load(output).pipe(dev), OUTER).overall.f1) >= best or run.seconds > spent:
            detail = f"{100 * f1:.1f} in {run.seconds:.0f} s; spaCy {100 * best:.1f} in {spent:.0f} s"
            yield f"Training `fast` to spaCy's best dev F1 | {spent / run.seconds:.1f}× sooner ({detail})"
            return


def stages(texts: Sequence[str]) -> Iterator[str]:
    extractor = vetner.load(threads=1)
    with cProfile.Profile() as profile:
        list(extractor.pipe(texts))
    stats = pstats.Stats(profile).strip_dirs()
    shares = {f"{file}:{name}": row[3] / stats.total_tt for (file, _, name), row in stats.stats.items()}
    yield from (f"{stage} | {shares[function]:.0%}" for stage, function in STAGES.items())
    yield f"Windows, nesting and objects | {1 - sum(shares[function] for function in STAGES.values()):.0%}"


def plot(figures: Figures, path: Path) -> None:
    figure, axes = plt.subplots(figsize=(6.4, 3.4), layout="constrained")
    for name, f in figures.items():
        point = (f["speed"], 100 * f["outer"])
        axes.scatter(*point, s=50, color="tab:red" if name.startswith("vetner") else "tab:gray")
        axes.annotate(name + "*" * ("bert" in name.lower()), point, (0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Characters a second, on one core", ylabel="F1 on real articles, outer spans")
    axes.margins(0.14)
    axes.set_title("* Trained on 2% of the corpus, as a CPU allows", loc="right", fontsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of livestock-prose and livestock-news")
    parser.add_argument("--runs", type=Path, default=Path("runs/peers"), help="where trained peers are kept")
    parser.add_argument("--plot", type=Path, default=HERE.parent / "docs" / "speed.png")
    options = parser.parse_args()

    train, dev = read_labelled(CORPUS / "train"), read_labelled(CORPUS / "dev")
    peers = {name: trained(name, train, dev, options.runs) for name in PEERS}
    ours = {"vetner": "bundled", BERT_PRESET: trained(BERT_PRESET, train, dev, options.runs) / "model"}
    figures: Figures = {}
    heading = "Recogniser | F1 | F1, outer spans | Characters/s | One sentence, ms | Peak MB"
    table(heading, compared(ours | peers, options.data, figures))
    plot(figures, options.plot)
    texts = news(options.data)
    table("Stage | Share of time", stages(texts))
    many = twenty_megabytes(texts)
    with tempfile.TemporaryDirectory() as folder:
        parts = (against_peers(figures), training(peers["spaCy"], Path(folder)), growth(many), start_up())
        table("What | Measured", chain(*parts, large_file(many, Path(folder))))


if __name__ == "__main__":
    main()
