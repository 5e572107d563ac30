"""The recognisers that a user could pick in place of vetner, each trained on the corpus.

None of them nests, so they learn the outer spans. Each imports its own library, so that memory is measured apart.
"""

import json
import random
import time
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from vetner import Document, Entity
from vetner.evaluation import Scheme, score
from vetner.text.fold import fold
from vetner.text.windows import Windowing

Span = tuple[int, int, str]
Finder = Callable[[Sequence[str]], Iterable[Iterable[Span]]]

OUTER = Scheme(flat=True)
WINDOWS = Windowing(pack=200, overlap=0)
BERT = "google-bert/bert-base-chinese"
BERT_PRESET = "vetner bert-crf"
SAMPLE = 25_000  # characters


def as_documents(find: Finder, texts: Sequence[str]) -> Iterator[Document]:
    for text, spans in zip(texts, find(texts), strict=True):
        yield Document(text, tuple(Entity(start, end, label, text[start:end]) for start, end, label in spans))


def windows(documents: Iterable[Document]) -> Iterator[tuple[str, list[Span]]]:
    for document in documents:
        spans = sorted(OUTER.spans(document))
        for start, end in WINDOWS.windows(fold(document.text)):
            held = [(a - start, b - start, label) for a, b, label in spans if start <= a and b <= end]
            yield document.text[start:end], held


def sample(documents: Sequence[Document]) -> list[Document]:
    shuffled = random.Random(0).sample(documents, len(documents))
    return shuffled[: bisect(list(accumulate(len(document.text) for document in shuffled)), SAMPLE)]


def bio(length: int, spans: Iterable[Span]) -> list[str]:
    tags = ["O"] * length
    for start, end, label in spans:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


class Spacy:
    """spaCy's `ner` in its efficiency config, over characters, with the best of 8 epochs."""

    def train(self, documents: Sequence[Document], dev: Sequence[Document], folder: Path) -> None:
        import spacy
        from spacy.cli.init_config import init_config
        from spacy.training import Example

        started = time.process_time()
        spacy.util.fix_random_seed(0)
        config = init_config(lang="zh", pipeline=["ner"], optimize="efficiency", silent=True)
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        examples = [Example.from_dict(nlp.make_doc(text), {"entities": spans}) for text, spans in windows(documents)]
        optimizer = nlp.initialize(lambda: examples)
        history: list[tuple[float, float]] = []
        for _ in range(8):
            random.shuffle(examples)
            for batch in spacy.util.minibatch(examples, 8):
                nlp.update(batch, sgd=optimizer, drop=0.1)
            f1 = score(dev, as_documents(self._finder(nlp), [d.text for d in dev]), OUTER).overall.f1
            history.append((f1, time.process_time() - started))
            print(f"spaCy: dev F1 {100 * f1:.1f} after {history[-1][1]:.0f} s", flush=True)
            if history[-1] == max(history):
                nlp.to_disk(folder)
        (folder / "best.json").write_text(json.dumps(max(history)), "utf-8")

    def load(self, folder: Path) -> Finder:
        import spacy

        return self._finder(spacy.load(folder))

    def _finder(self, nlp: Any) -> Finder:
        return lambda texts: (
            [(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(texts, batch_size=16)
        )


class Crfsuite:
    """Character unigrams and bigrams within two places."""

    def train(self, documents: Sequence[Document], dev: Sequence[Document], folder: Path) -> None:
        import pycrfsuite

        trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
        for text, spans in windows(documents):
            trainer.append(self._features(text), bio(len(text), spans))
        trainer.train(str(folder / "model"))

    def load(self, folder: Path) -> Finder:
        import pycrfsuite

        tagger = pycrfsuite.Tagger()
        tagger.open(str(folder / "model"))

        def find(text: str) -> list[Span]:
            spans: list[Span] = []
            for place, tag in enumerate(tagger.tag(self._features(text))):
                if tag[0] == "I" and spans and spans[-1][1:] == (place, tag[2:]):
                    spans[-1] = (spans[-1][0], place + 1, tag[2:])
                elif tag != "O":
                    spans.append((place, place + 1, tag[2:]))
            return spans

        return lambda texts: map(find, texts)

    def _features(self, text: str) -> list[list[str]]:
        text = f"^^{text}$$"
        return [
            ["a" + a, "b" + b, "c" + c, "d" + d, "e" + e, "f" + a + b, "g" + b + c, "h" + c + d, "i" + d + e]
            for a, b, c, d, e in zip(*(text[shift:] for shift in range(5)), strict=False)
        ]


class Dictionary:
    """The leftmost longest match of vetner's names and the corpus's entities, less those that are mostly not one."""

    def train(self, documents: Sequence[Document], dev: Sequence[Document], folder: Path) -> None:
        from ahocorasick_rs import AhoCorasick, MatchKind

        from vetner.lexicon.shipped import shipped_terms

        marked: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for text, spans in windows(documents):
            for start, end, label in spans:
                marked[fold(text[start:end])][label] += 1
        labels = {term.text: term.label for term in shipped_terms()}
        labels |= {text: counts.most_common(1)[0][0] for text, counts in marked.items()}
        matcher = AhoCorasick(labels, matchkind=MatchKind.LeftmostLongest)
        matched = Counter(matcher.find_matches_as_strings(fold("\n".join(d.text for d in documents))))
        kept = {text: label for text, label in labels.items() if 2 * marked[text].total() >= matched[text]}
        (folder / "terms.json").write_text(json.dumps(kept), "utf-8")

    def load(self, folder: Path) -> Finder:
        from ahocorasick_rs import AhoCorasick, MatchKind

        terms = json.loads((folder / "terms.json").read_bytes())
        match, labels = (
            AhoCorasick(terms, matchkind=MatchKind.LeftmostLongest).find_matches_as_indexes,
            [*terms.values()],
        )
        return lambda texts: ([(a, b, labels[term]) for term, a, b in match(fold(text))] for text in texts)


class Bert:
    """bert-base-chinese with a softmax over tags, after 3 epochs, through the transformers pipeline.

    The whole corpus is too much for a CPU, so it learns from a sample.
    """

    def train(self, documents: Sequence[Document], dev: Sequence[Document], folder: Path) -> None:
        import torch
        import transformers

        transformers.set_seed(0)
        examples = [(text, bio(len(text), spans)) for text, spans in windows(sample(documents))]
        names = sorted({tag for _, tags in examples for tag in tags})
        tokenizer = transformers.AutoTokenizer.from_pretrained(BERT, do_lower_case=True)
        model = transformers.AutoModelForTokenClassification.from_pretrained(BERT, id2label=dict(enumerate(names)))
        model.train()
        order = [example for _ in range(3) for example in random.sample(examples, len(examples))]
        steps = range(0, len(order), 4)
        optimizer = torch.optim.AdamW(model.parameters(), 5e-5, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(steps) // 10, len(steps))
        for first in steps:
            texts, tags = zip(*order[first : first + 4], strict=True)
            batch = tokenizer(list(texts), padding=True, return_offsets_mapping=True, return_tensors="pt")
            rows = zip(tags, batch.pop("offset_mapping").tolist(), strict=True)
            batch["labels"] = torch.tensor([[names.index(t[a]) if b else -100 for a, b in row] for t, row in rows])
            model(**batch).loss.backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)

    def load(self, folder: Path) -> Finder:
        import transformers

        pipeline = transformers.pipeline(
            "token-classification", str(folder), aggregation_strategy="simple", device="cpu"
        )

        def find(text: str) -> list[Span]:
            return [
                (start + found["start"], start + found["end"], found["entity_group"])
                for start, end in WINDOWS.windows(fold(text))
                for found in pipeline(text[start:end])
            ]

        return lambda texts: map(find, texts)


class BertPreset:
    """vetner's `bert-crf`, exported, after 3 epochs on the sample."""

    def train(self, documents: Sequence[Document], dev: Sequence[Document], folder: Path) -> None:
        from vetner.training.config import load_config
        from vetner.training.run import train

        values = {"training.epochs": 3, "training.batch_size": 4, "training.bert_learning_rate": 5e-5}
        train(sample(documents), folder / "model", load_config("bert-crf", values=values), dev=dev[:20])


PEERS = {"spaCy": Spacy(), "CRFsuite": Crfsuite(), "Dictionary": Dictionary(), "BERT-base": Bert()}


def trained(name: str, documents: Sequence[Document], dev: Sequence[Document], runs: Path) -> Path:
    """The peer's folder under `runs`, trained now unless it is there."""
    folder, scratch = runs / name, runs / f"{name}.partial"
    if not folder.exists():
        scratch.mkdir(parents=True, exist_ok=True)
        (PEERS | {BERT_PRESET: BertPreset()})[name].train(documents, dev, scratch)
        scratch.rename(folder)
    return folder
