"""What each record says is present, absent or only possible, and how many records say so of each concept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from vetner.document import Document, Entity
from vetner.labels import LIVESTOCK_LABELS

PRESENT, NEGATED, HYPOTHETICAL = STATUSES = ("肯定", "否定", "待定")
_NAMES = {label.name: label.chinese for label in LIVESTOCK_LABELS}
_RANKS = {label.chinese: rank for rank, label in enumerate(LIVESTOCK_LABELS)}

type Finding = tuple[Entity, str, str, str]  # with its label in Chinese, its concept or else its text, and its status


def findings(document: Document) -> list[Finding]:
    """An inner entity shares its outer one's status: 排除大肠杆菌病 does not report 大肠杆菌."""
    found = []
    covered, outer = 0, PRESENT
    for entity in document.entities:
        inherited = outer if entity.end <= covered else PRESENT
        status = NEGATED if entity.negated else HYPOTHETICAL if entity.hypothetical else inherited
        if entity.end > covered:
            covered, outer = entity.end, status
        found.append((entity, _NAMES.get(entity.label, entity.label), entity.concept or entity.text, status))
    return found


def label_rank(label: str) -> int:
    """The place of a label, named in Chinese, among the livestock labels. Others come after them."""
    return _RANKS.get(label, len(_RANKS))


@dataclass(frozen=True)
class Count:
    label: str
    concept: str
    # Records, each counted once in a column however often it names the concept.
    present: int
    negated: int
    hypothetical: int
    spellings: list[str]  # the commonest first


@dataclass
class Counts:
    records: int = 0  # those with text: a row of totals or units is none
    _records: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    _spellings: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def add(self, document: Document) -> list[Finding]:
        """Count a document, and return its findings."""
        found = findings(document)
        self.records += bool(document.text.strip())
        self._records.update({finding[1:] for finding in found})
        self._spellings.update([(label, concept, entity.text) for entity, label, concept, _ in found])
        return found

    def __iter__(self) -> Iterator[Count]:
        """By label, and the most often present first."""
        spellings = defaultdict(list)
        for (label, concept, text), _ in self._spellings.most_common():
            spellings[label, concept].append(text)
        counts = []
        for (label, concept), texts in spellings.items():
            present, negated, hypothetical = (self._records[label, concept, status] for status in STATUSES)
            counts.append(Count(label, concept, present, negated, hypothetical, texts))
        return iter(sorted(counts, key=lambda count: (label_rank(count.label), count.label, -count.present)))


def count(documents: Iterable[Document]) -> Counts:
    counts = Counts()
    for document in documents:
        counts.add(document)
    return counts
