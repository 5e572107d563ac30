"""Labels that come from a trained model: a teacher's, and those that keep a fine-tuned model from forgetting."""

import json
import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from vetner.document import Document, Entity
from vetner.errors import VetnerError
from vetner.evaluation.scheme import Key, Scheme
from vetner.extraction import Extractor
from vetner.extraction.overlaps import Overlaps
from vetner.files import atomic
from vetner.lexicon import Term
from vetner.runtime.model import Model
from vetner.text.fold import fold
from vetner.text.windows import Windowing
from vetner.training.augmentation import Augmenter
from vetner.training.config import AugmentConfig, Config
from vetner.training.examples import Example, GoldSpan, gold_spans, nested

log = logging.getLogger(__name__)

REHEARSAL = Path(__file__).parent / "rehearsal.txt"
_LEAST_REHEARSAL = 400  # sentences
_LESSON = 2_000  # windows that a teacher labels between two saves


def scheme_of(documents: Sequence[Document]) -> Scheme:
    """What the documents label: their types, and whether only outer spans."""
    flat = not any(span.depth for document in documents for span in gold_spans(document, fold(document.text)))
    return Scheme(labels={entity.label for document in documents for entity in document.entities}, flat=flat)


def completed(documents: Sequence[Document], base: Model) -> Iterator[Document]:
    """Add what `base` finds of the kinds that the documents never label, so that silence does not teach "none"."""
    scheme = scheme_of(documents)
    inner_labels = {label for layer in base.layers[1:] for label in layer.labels}

    def fits(guess: Entity, gold: Entity) -> bool:
        inner, outer = sorted((guess, gold), key=lambda entity: len(entity.text))
        within = outer.start <= inner.start and inner.end <= outer.end and len(inner.text) < len(outer.text)
        return within and inner.label in inner_labels

    for document, found in zip(documents, Extractor(base).pipe(documents), strict=True):
        added: list[Entity] = []
        covered = 0
        overlapping = Overlaps(document.entities)
        for guess in found.entities:
            is_inner, covered = guess.end <= covered, max(covered, guess.end)
            near = overlapping(guess)
            in_gold = any(gold.start <= guess.start and guess.end <= gold.end for gold in near)
            unlabelled = guess.label not in (scheme.labels or ()) or (scheme.flat and is_inner and in_gold)
            if unlabelled and all(fits(guess, gold) for gold in near):
                added.append(guess)
        yield replace(document, entities=(*document.entities, *added))


def rehearsal(
    documents: Sequence[Document], base: Model, layers: Sequence[Sequence[str]], unlabelled: Sequence[str]
) -> list[Example]:
    """Other text as `base` reads it, silent on the kinds of entity that the documents label and so decide."""
    scheme = scheme_of(documents)
    decided = tuple(
        (depth, label)
        for depth, labels in enumerate(layers[:1] if scheme.flat else layers)
        for label in labels
        if label in (scheme.labels or ())
    )
    if all((depth, label) in decided for depth, layer in enumerate(base.layers) for label in layer.labels):
        return []
    count = max(_LEAST_REHEARSAL, sum(len(document.text) for document in documents) // 40)
    texts = unlabelled or REHEARSAL.read_text("utf-8").splitlines()[:count]
    return [
        Example(text, tuple(s for s in _placed(spans, text, layers) if (s.depth, s.label) not in decided), decided)
        for text, spans in _read(base, base.windowing.cut(texts))
    ]


def lesson_texts(
    config: Config, examples: Sequence[Example], terms: Iterable[Term], unlabelled: Iterable[str], windowing: Windowing
) -> list[str]:
    """The windows for a teacher to label: those of `unlabelled`, and training examples with other entities in them."""
    texts = windowing.cut(unlabelled)
    augment = Augmenter(AugmentConfig(swaps=config.teacher.swaps), examples, terms, windowing.size)
    rng = random.Random(config.training.seed)
    texts += [augment(example, rng).text for _ in range(config.teacher.copies) for example in examples]
    labelled = {example.text for example in examples}
    return [text for text in dict.fromkeys(texts) if text not in labelled]


def taught(teacher: Model, texts: Sequence[str], layers: Sequence[Sequence[str]], cache: Path) -> Iterator[Example]:
    """The teacher's reading of `texts`, as far as `layers` can hold it. A resumed run finds it in `cache`."""
    known = {label for labels in layers for label in labels}
    if missing := sorted(known.difference(teacher.labels)):
        raise VetnerError(
            f"The teacher does not know {', '.join(missing)}, and would teach that there are none. "
            "Train it on this data first, with --from if need be."
        )
    for first in range(0, len(texts), _LESSON):
        path = cache / f"{first}.json"
        if not path.exists():
            log.info("The teacher has labelled %d of %d windows.", first, len(texts))
            with atomic(path) as scratch:
                scratch.write_text(json.dumps(_read(teacher, texts[first : first + _LESSON])), "utf-8")
        for text, spans in json.loads(path.read_bytes()):
            yield Example(text, _placed([span for span in spans if span[2] in known], text, layers))


def _read(model: Model, texts: Sequence[str]) -> list[tuple[str, list[Key]]]:
    return [(d.text, [(e.start, e.end, e.label) for e in d.entities]) for d in Extractor(model).pipe(texts)]


def _placed(spans: Iterable[Key], text: str, layers: Sequence[Sequence[str]]) -> tuple[GoldSpan, ...]:
    return tuple(s for s in nested(spans, text) if s.depth < len(layers) and s.label in layers[s.depth])
