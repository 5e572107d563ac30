"""Building a lexicon from text, by segmentation and frequency."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rjieba import Jieba

from vetner.lexicon import Term
from vetner.training.examples import Example


def segment(sentences: Iterable[str], terms: Iterable[Term] = ()) -> list[list[str]]:
    """Cut folded sentences into words, with `terms` in the segmenter's dictionary."""
    segmenter = Jieba()
    for term in terms:
        segmenter.add_word(term.text, None, None)
    return [[word for word in segmenter.cut(sentence) if word.strip()] for sentence in sentences]


def frequent_words(segmented: Iterable[Sequence[str]], min_count: int) -> list[Term]:
    """Words with a letter or a Chinese character in them, commonest first."""
    counts = Counter(word for sentence in segmented for word in sentence)
    return [
        Term(word, frequency=count)
        for word, count in counts.most_common()
        if count >= min_count and any(map(str.isalpha, word))
    ]


def frequent_entities(examples: Iterable[Example], min_count: int) -> list[Term]:
    """Entity texts under their commonest label. Rarer ones stay out, so that training meets unlisted entities too."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for text, label in sorted({(example.text[span.start : span.end], span.label) for span in example.spans}):
            labels[text][label] += 1
    return [Term(text, counts.most_common(1)[0][0]) for text, counts in labels.items() if counts.total() >= min_count]


def merge(*lists: Iterable[Term]) -> list[Term]:
    """Each text once, as the first list to hold it has it."""
    merged: dict[str, Term] = {}
    for terms in lists:
        for term in terms:
            merged.setdefault(term.text, term)
    return list(merged.values())
