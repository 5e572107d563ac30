"""Relation scores, `match`'s hit rate, the speed of a build, and how look-ups scale.

python benchmarks/graph.py [relations] [match] [build] [scale] [--data DIR] [--cases test]
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import vetner
from vetner import Document, Entity, Relation
from vetner.evaluation import score_relations
from vetner.extraction.relations import with_relations
from vetner.formats import read_labelled, read_texts
from vetner.graph import Graph
from vetner.lexicon.concepts import default_concepts
from vetner.lexicon.shipped import shipped_concepts
from vetner.text.fold import fold

ROOT = Path(__file__).parent.parent
EXTRACTOR = vetner.load(threads=1)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def articles() -> list[Document]:
    corpus = [document for part in ("train", "dev", "test") for document in read_labelled(ROOT / "corpus" / part)]
    return [Document(d.text, id=d.id) for d in corpus if "-article-" in str(d.id) or "-handbook-" in str(d.id)]


def cases(half: str) -> list[list[str]]:
    return [line.split("\t") for line in (ROOT / f"benchmarks/cases/{half}.tsv").read_text("utf-8").splitlines()]


def relations(options: argparse.Namespace, _: Path) -> None:
    paths = [ROOT / "corpus/dev", ROOT / "corpus/test"]
    for path in [*paths, options.data / "livestock-prose/dev.jsonl"] if options.data else paths:
        gold = read_labelled(path)
        for name, documents in (("raw text", EXTRACTOR.pipe(gold)), ("gold entities", gold)):
            tally = score_relations(gold, map(with_relations, documents)).overall
            print(f"{path}, {name}: P {tally.precision:.1%}, R {tally.recall:.1%}, F1 {tally.f1:.1%} of {tally.gold}")


def match(options: argparse.Namespace, scratch: Path) -> None:
    graph = Graph(scratch / "match.db", EXTRACTOR)
    print(graph.add("corpus", articles()))
    hits = []
    for names, description in cases(options.cases):
        right = {default_concepts().link(fold(name), "disease") or fold(name) for name in names.split("/")}
        try:
            ranked = graph.match(description, 3).candidates
        except vetner.VetnerError:  # no sign was found, which is a miss
            ranked = []
        hits.append([candidate.disease.name in right for candidate in ranked])
    first, top = sum(any(hit[:1]) for hit in hits), sum(map(any, hits))
    print(f"{options.cases}: of {len(hits)} cases, {first} are ranked first and {top} in the top three")


def build(_: argparse.Namespace, scratch: Path) -> None:
    documents = articles()
    (folder := scratch / "articles").mkdir()
    for document in documents:
        (folder / f"{document.id}.txt").write_text(document.text, "utf-8")
    list(EXTRACTOR.pipe(documents))  # warm the caches, which both sides then share
    for name, plain, built in (
        ("one source", lambda: documents, lambda graph: graph.add("corpus", documents)),
        ("a file each", lambda: read_texts(folder), lambda graph: graph.add_files(folder)),
    ):
        piping = seconds(lambda plain=plain: sum(1 for _ in EXTRACTOR.pipe(plain())))
        building = seconds(lambda name=name, built=built: built(Graph(scratch / f"{name}.db", EXTRACTOR)))
        print(f"{name}: pipe {piping:.1f} s, build {building:.1f} s, {piping / building:.0%} of pipe's speed")


def made_up(count: int, rng: random.Random) -> Iterator[Document]:
    """Documents of 25 relations. Half the signs are new wordings, so that nodes and edges grow with the evidence."""
    names = {label: [c.name for c in shipped_concepts() if c.label == label] for label in ("disease", "symptom")}
    parts = [concept.name for concept in shipped_concepts() if concept.label == "body_part"]
    for _ in range(count // 25):
        text = "瘤胃臌气" if rng.random() < 0.01 else rng.choice(names["disease"])
        head = Entity(0, len(text), "disease", text, concept=text)
        tails = []
        for _ in range(25):
            sign = rng.choice(["", rng.choice(parts)]) + rng.choice(names["symptom"])
            text += rng.choice("。，，，")
            tails.append(Entity(len(text), len(text) + len(sign), "symptom", sign, rng.random()))
            text += sign
        yield Document(text, (head, *tails), tuple(Relation(head, "has_symptom", tail) for tail in tails))


def scale(_: argparse.Namespace, scratch: Path) -> None:
    graph, rng = Graph(scratch / "scale.db", EXTRACTOR), random.Random(0)
    descriptions = [description for _, description in cases("dev")[:20]]
    lookups = {
        "show a disease": lambda: graph.show("瘤胃鼓气"),
        "show a sign": lambda: graph.show("发烧"),
        "20 matches": lambda: [*map(graph.match, descriptions)],
    }
    times = []
    for added in (100_000, 900_000):
        graph.add_extracted(str(added), made_up(added, rng))
        times.append({name: statistics.median(seconds(work) for _ in range(5)) for name, work in lookups.items()})
    for name in lookups:
        small, large = (each[name] for each in times)
        print(f"{name}: {1000 * small:.1f} ms on 100,000, {1000 * large:.1f} ms on a million, {large / small:.1f}×")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (relations, match, build, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    parser.add_argument("--data", type=Path, help="the folder that holds livestock-prose")
    parser.add_argument("--cases", choices=["dev", "test"], default="dev")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for chosen in arguments.parts or parts:
            parts[chosen](arguments, Path(temporary))
