"""A list of terms, its file format, and its matcher."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from vetner.errors import VetnerError
from vetner.files import numbered_lines, read_text
from vetner.text.fold import fold

_HEADINGS = ("term", "word", "术语", "词语")


class Term(NamedTuple):
    text: str  # folded
    label: str = ""
    frequency: int = 0


class Lexicon:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        self._matcher = AhoCorasick([term.text for term in terms])

    def __len__(self) -> int:
        return len(self.terms)

    def matches(self, folded: str) -> list[tuple[int, int, int]]:
        """Every occurrence, overlapping ones too, as (index of the term, start, end)."""
        return self._matcher.find_matches_as_indexes(folded, overlapping=True)

    def counted(self, texts: Iterable[str]) -> "Lexicon":
        """The same terms with their frequencies in `texts`. A match that a longer one covers does not count."""
        counts: Counter[int] = Counter()
        for text in texts:
            covered = 0
            for index, _, end in sorted(self.matches(text), key=lambda match: (match[1], -match[2])):
                if end > covered:
                    counts[index] += 1
                    covered = end
        return Lexicon([term._replace(frequency=counts[index]) for index, term in enumerate(self.terms)])


def read_terms(path: Path) -> list[Term]:
    """Read a term a line, with an optional label and frequency after tabs (in a .csv file, commas or semicolons)."""
    content = read_text(path)
    separators = "\t,;" if path.suffix.lower() == ".csv" else "\t"
    separator = max(separators, key=content.count)
    terms: dict[str, Term] = {}
    for number, line in numbered_lines(content):
        text, *rest = [field.strip() for field in next(csv.reader([line], delimiter=separator))] or [""]
        rest = [field for field in rest if field]
        text = fold(text).strip()
        if (not text and not rest) or text.startswith("# ") or (not terms and text in _HEADINGS):
            continue
        labels = [field for field in rest if not field.isdecimal()]
        numbers = [int(field) for field in rest if field.isdecimal()]
        if not text or len(labels) > 1 or len(numbers) > 1 or re.search(r"[\u3400-\u9fff] +(\d+\b|[a-z_]{5,}$)", text):
            raise VetnerError(
                f"{path}:{number}: {line[:60]!r} is not a term. "
                "Write the term and then, if you like, a label and a frequency, each after a tab."
            )
        earlier = terms.get(text, Term(text))
        terms[text] = Term(text, earlier.label or "".join(labels), earlier.frequency + sum(numbers))
    if not terms:
        raise VetnerError(f"{path}: it holds no terms. Write one term on each line.")
    return list(terms.values())


def write_terms(path: Path, terms: Iterable[Term]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([("term", "label", "frequency"), *terms])
