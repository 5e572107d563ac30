"""A list of terms, its file format, and its matcher."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from vetner.errors import VetnerError
from vetner.lexicon.rows import read_rows
from vetner.text.fold import fold


class Term(NamedTuple):
    text: str  # folded
    label: str = ""
    frequency: int = 0


class Lexicon:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        self._matcher = AhoCorasick([term.text for term in terms], implementation=Implementation.ContiguousNFA)

    def __len__(self) -> int:
        return len(self.terms)

    def matches(self, folded: str) -> list[tuple[int, int, int]]:
        """Every occurrence, overlapping ones too, as (index of the term, start, end)."""
        return self._matcher.find_matches_as_indexes(folded, overlapping=True)

    def counted(self, texts: Iterable[str]) -> Lexicon:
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
    """Read a term a line, with an optional label and frequency."""
    terms: dict[str, Term] = {}
    for number, row in read_rows(path, ("term", "label", "frequency")):
        text, label, frequency = fold(row["term"]).strip(), row.get("label", ""), row.get("frequency", "")
        if label.isdecimal() and not frequency.isdecimal():
            label, frequency = frequency, label
        # A Chinese word, a space and a number or a label is a row with the wrong separator.
        if (frequency and not frequency.isdecimal()) or re.search(r"[\u3400-\u9fff] +(\d+\b|[a-z_]{5,}$)", text):
            raise VetnerError(
                f"{path}:{number}: this is not a term with an optional label and frequency. "
                "Set the fields apart with tabs or commas, and write the frequency as a whole number."
            )
        earlier = terms.get(text, Term(text))
        terms[text] = Term(text, earlier.label or label, earlier.frequency + int(frequency or 0))
    return list(terms.values())


def write_terms(path: Path, terms: Iterable[Term]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([("term", "label", "frequency"), *terms])
