"""Putting a source's relations into the graph, and taking them out. The caller holds the transaction."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from vetner.document import Document, Entity
from vetner.extraction.relations import stated_aliases
from vetner.graph.articles import Article, articles
from vetner.graph.records import Source
from vetner.graph.terms import node_terms
from vetner.labels import RELATIONS
from vetner.text.fold import fold
from vetner.text.windows import Windowing

_TAIL_LABELS = {relation: label for label, relation in RELATIONS.items()}
_SURROGATE = re.compile("[\ud800-\udfff]")

_SUPPORT = """
    WITH support AS MATERIALIZED (
        SELECT edge, :sign * count(DISTINCT ordinal) AS documents, :sign * count(*) AS evidence
        FROM sentences JOIN evidence ON sentence = sentences.id WHERE source = :source GROUP BY edge
    )"""
_COUNT_TERMS = f"""{_SUPPORT}
    INSERT INTO postings
    SELECT value, head, sum(support.documents)
    FROM support CROSS JOIN edges ON edges.id = edge CROSS JOIN nodes ON nodes.id = tail, json_each(terms)
    WHERE true GROUP BY value, head
    ON CONFLICT DO UPDATE SET weight = weight + excluded.weight"""
_COUNT_EDGES = f"""{_SUPPORT}
    UPDATE edges SET documents = edges.documents + support.documents, evidence = edges.evidence + support.evidence
    FROM support WHERE id = edge"""


def storable(text: str) -> str:
    """SQLite keeps UTF-8, which cannot hold half of a surrogate pair. Offsets stay as they are."""
    return _SURROGATE.sub("\ufffd", text)


def add_source(connection: Connection, name: str, documents: Iterable[Document]) -> Source:
    """Store the documents' relations, in place of any that this source had."""
    name = storable(name)
    remove_source(connection, name)
    (source,) = connection.execute("INSERT INTO sources (name) VALUES (?) RETURNING id", [name]).fetchone()
    writer = _Writer(connection, source)
    count = evidence = 0
    for count, article in enumerate(articles(documents), 1):
        if article.whole.relations:
            evidence += writer.write(article, count)
    _count(connection, source, 1)
    connection.execute("UPDATE sources SET documents = ?, evidence = ? WHERE id = ?", [count, evidence, source])
    return Source(name, count, evidence)


def remove_source(connection: Connection, name: str) -> bool:
    """Remove a source, and what only it supported. False if there is none of this name."""
    found = connection.execute("DELETE FROM sources WHERE name = ? RETURNING id", [storable(name)]).fetchall()
    for row in found:
        _count(connection, row[0], -1)
        connection.execute("DELETE FROM evidence WHERE sentence IN (SELECT id FROM sentences WHERE source = ?)", row)
        connection.execute("DELETE FROM sentences WHERE source = ?", row)
        connection.execute("DELETE FROM alias_uses WHERE source = ?", row)
    return bool(found)


def _count(connection: Connection, source: int, sign: int) -> None:
    """Add the source's share to the counts that look-ups read, or subtract it."""
    for statement in (_COUNT_TERMS, _COUNT_EDGES):
        connection.execute(statement, {"source": source, "sign": sign})


def _place(document: Document) -> tuple[str | None, str | None, int | None, int | None]:
    identifier = None if document.id in (None, document.origin) else storable(str(document.id))
    source = document.source
    return (identifier, source.sheet, source.row, source.page) if source else (identifier, None, None, None)


class _Writer:
    def __init__(self, connection: Connection, source: int) -> None:
        self._connection = connection
        self._source = source
        self._nodes: dict[tuple[str, str, str | None], int] = {}
        self._edges: dict[tuple[int, int], int] = {}

    def write(self, article: Article, ordinal: int) -> int:
        """Store the article's relations, and return how many pieces of evidence they make."""
        document = article.whole
        windows = list(Windowing().windows(fold(document.text)))
        starts = [start for start, _ in windows]
        heads: dict[int, int] = {}
        by_sentence = defaultdict(list)
        for relation in document.relations:
            head, tail = relation.head, relation.tail
            assert isinstance(head, Entity) and isinstance(tail, Entity)
            heads[head.start] = self._node("disease", head)
            edge = self._edge(heads[head.start], relation.relation, self._node(_TAIL_LABELS[relation.relation], tail))
            score = round((head.score or 1) * (tail.score or 1), 4)
            by_sentence[max(bisect_right(starts, tail.start) - 1, 0)].append(
                (edge, tail.start, tail.end, head.start, head.end, score, head.hypothetical or tail.hypothetical)
            )
        for name, alias in stated_aliases(document):
            if name.start in heads:
                self._use_alias(heads[name.start], alias.text)

        rows = []
        for index, pieces in by_sentence.items():
            start, end = windows[index]
            text = storable(document.text[start : max(end, *(piece[2] for piece in pieces))])
            sentence = self._connection.execute(
                "INSERT INTO sentences VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (self._source, ordinal, *_place(article.part_at(start)), start, text),
            ).lastrowid
            rows += ((sentence, *piece) for piece in pieces)
        return self._connection.executemany(
            "INSERT OR IGNORE INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows
        ).rowcount

    def _node(self, label: str, entity: Entity) -> int:
        key = label, entity.text, entity.concept
        if key not in self._nodes:
            name = storable(entity.concept or fold(entity.text))
            found = self._connection.execute("SELECT id FROM nodes WHERE name = ? AND label = ?", (name, label))
            (node,) = (
                found.fetchone()
                or self._connection.execute(
                    "INSERT INTO nodes VALUES (NULL, ?, ?, ?) RETURNING id",
                    (label, name, json.dumps(node_terms(label, name), ensure_ascii=False)),
                ).fetchone()
            )
            self._nodes[key] = node
            for alias in {name, entity.text}:
                self._use_alias(node, alias)
        return self._nodes[key]

    def _use_alias(self, node: int, text: str) -> None:
        """A node lasts while it has an alias, and an alias while some source uses it."""
        key = node, storable(text)
        found = self._connection.execute("SELECT id FROM aliases WHERE node = ? AND text = ?", key)
        (alias,) = (
            found.fetchone()
            or self._connection.execute(
                "INSERT INTO aliases VALUES (NULL, ?, ?, ?) RETURNING id", (*key, fold(text))
            ).fetchone()
        )
        self._connection.execute("INSERT OR IGNORE INTO alias_uses VALUES (?, ?)", (self._source, alias))

    def _edge(self, head: int, relation: str, tail: int) -> int:
        if (head, tail) not in self._edges:
            found = self._connection.execute("SELECT id FROM edges WHERE head = ? AND tail = ?", (head, tail))
            (self._edges[head, tail],) = (
                found.fetchone()
                or self._connection.execute(
                    "INSERT INTO edges (head, relation, tail) VALUES (?, ?, ?) RETURNING id", (head, relation, tail)
                ).fetchone()
            )
        return self._edges[head, tail]
