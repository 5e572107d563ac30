"""Finding nodes, and reading what surrounds them."""

from functools import cache
from itertools import starmap
from sqlite3 import Connection

from vetner.errors import VetnerError
from vetner.graph.records import Edge, Entry, Evidence, Node, Source
from vetner.labels import RELATIONS
from vetner.lexicon.concepts import default_concepts
from vetner.lexicon.shipped import shipped_concepts
from vetner.text.fold import fold

_LABELS = ("disease", *RELATIONS)
_NODES = "SELECT DISTINCT nodes.id, label, name FROM aliases JOIN nodes ON nodes.id = node"


def sources(connection: Connection) -> list[Source]:
    return [Source(*row) for row in connection.execute("SELECT name, documents, evidence FROM sources ORDER BY name")]


def find(connection: Connection, name: str) -> list[Node]:
    """The nodes that have this name, in the sources or in the lexicon. Those whose own name it is come first."""
    folded = fold(name).strip()
    rows = connection.execute(f"{_NODES} WHERE folded = ?", [folded]).fetchall()
    # The lexicon's guesses at a misspelling are for names that nothing answers to.
    concepts = default_concepts()
    linked: set[tuple[int, str, str]] = set()
    for label in _LABELS:
        if (not rows or concepts.is_listed(folded, label)) and (concept := concepts.link(folded, label)):
            linked.update(connection.execute("SELECT id, label, name FROM nodes WHERE name = ?", [concept]))
    nodes = (Node(*row) for row in linked.union(rows))
    return sorted(nodes, key=lambda node: (fold(node.name) != folded, _LABELS.index(node.label), node.name))


def search(connection: Connection, text: str, limit: int) -> list[Node]:
    """The nodes that `find` gives, and then those with an alias that contains the text, shortest first."""
    containing = connection.execute(
        f"{_NODES} WHERE instr(folded, ?) ORDER BY length(name), name LIMIT ?", (fold(text).strip(), limit)
    )
    return list(dict.fromkeys([*find(connection, text), *(Node(*row) for row in containing)]))[:limit]


def aliases(connection: Connection, node: Node) -> list[str]:
    """The node's other names: as the sources write them, and as the lexicon lists them."""
    written = [text for (text,) in connection.execute("SELECT text FROM aliases WHERE node = ?", [node.id])]
    seen = {fold(text) for text in written}
    listed = [name for name in _listed_names().get((node.label, node.name), ()) if name not in seen]
    return [name for name in written + listed if name != node.name]


def entry(connection: Connection, node: Node, limit: int | None) -> Entry:
    side = "head" if node.label == "disease" else "tail"
    degrees = dict(connection.execute("SELECT relation, edges FROM degrees WHERE node = ?", [node.id]))
    totals = {relation: degrees[relation] for relation in RELATIONS.values() if relation in degrees}
    best = f"SELECT id FROM edges WHERE {side} = ? AND relation = ? ORDER BY documents DESC, id LIMIT ?"
    edges = [
        edge(connection, identifier)
        for relation in totals
        for (identifier,) in connection.execute(best, (node.id, relation, _sql_limit(limit)))
    ]
    return Entry(node, aliases(connection, node), edges, totals)


def node(connection: Connection, identifier: int) -> Node:
    row = connection.execute("SELECT id, label, name FROM nodes WHERE id = ?", [identifier]).fetchone()
    if row is None:
        raise VetnerError(f"The graph has no node {identifier}. Its source may have changed: look it up by name again.")
    return Node(*row)


def edge(connection: Connection, identifier: int) -> Edge:
    head, relation, tail, documents, count = connection.execute(
        "SELECT head, relation, tail, documents, evidence FROM edges WHERE id = ?", [identifier]
    ).fetchone()
    (quote,) = evidence(connection, identifier, 1)
    return Edge(identifier, node(connection, head), relation, node(connection, tail), documents, count, quote)


def evidence(connection: Connection, edge: int, limit: int | None, offset: int = 0) -> list[Evidence]:
    rows = connection.execute(
        """SELECT name, document, sheet, "row", page, text, sentences.start,
            evidence.start, "end", head_start, head_end, score, hypothetical
        FROM evidence CROSS JOIN sentences ON sentences.id = sentence CROSS JOIN sources ON sources.id = source
        WHERE edge = ? ORDER BY hypothetical, score DESC LIMIT ? OFFSET ?""",
        (edge, _sql_limit(limit), offset),
    )
    return list(starmap(Evidence, ((*row[:-1], bool(row[-1])) for row in rows)))


def _sql_limit(limit: int | None) -> int:
    return -1 if limit is None else limit


@cache
def _listed_names() -> dict[tuple[str, str], list[str]]:
    return {(concept.label, concept.name): concept.folded_names for concept in shipped_concepts()}
