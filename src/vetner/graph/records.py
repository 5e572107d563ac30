"""What the graph's look-ups return. `dataclasses.asdict` makes any of them ready for JSON."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    documents: int
    evidence: int


@dataclass(frozen=True, slots=True)
class Node:
    id: int
    label: str
    name: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence that states an edge. Offsets count code points in the document; `start` and `end` are the tail's."""

    source: str
    document: str | None
    sheet: str | None
    row: int | None
    page: int | None
    sentence: str
    sentence_start: int
    start: int
    end: int
    head_start: int
    head_end: int
    score: float
    hypothetical: bool

    @property
    def place(self) -> str:
        """The source, with the sheet, row or page and the document's id where there are any."""
        parts = self.source, self.sheet, self.row, self.page, self.document
        return ":".join(str(part) for part in parts if part is not None)


@dataclass(frozen=True, slots=True)
class Edge:
    """A fact, with how many documents and mentions state it, and the best of those."""

    id: int
    head: Node
    relation: str
    tail: Node
    documents: int
    evidence: int
    quote: Evidence


@dataclass(frozen=True, slots=True)
class Entry:
    """A node with its best-supported edges. `totals` counts all its edges, by relation."""

    node: Node
    aliases: list[str]
    edges: list[Edge]
    totals: dict[str, int]


@dataclass(frozen=True, slots=True)
class SignMatch:
    """A sign as it was described, and the edge to the disease's sign that is most like it."""

    described: str
    edge: Edge


@dataclass(frozen=True, slots=True)
class Candidate:
    disease: Node
    score: float
    supporting: list[SignMatch]
    against: list[SignMatch]


@dataclass(frozen=True, slots=True)
class Matches:
    """What was understood of a description, and the diseases that fit it, best first."""

    signs: list[str]
    denied: list[str]
    species: list[str]
    candidates: list[Candidate]
    notice: str = "这是对所收资料的检索，不是诊断，请咨询兽医。 This is a look-up in your sources, not a diagnosis."
