"""Putting a source's relations into the graph, and taking them out."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from vetner.document import Document, Entity
from vetner.extraction.relations import stated_aliases
from vetner.graph.articles import Article, articles
from vetner.graph.database import transaction
from vetner.graph.records import Source
from vetner.graph.terms import node_terms
from vetner.labels import RELATIONS
from vetner.text.fold import fold
from vetner.text.windows import Windowing

_TAIL_LABELS = {relation: label for label, relation in RELATIONS.items()}
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_SURROGATE = re.compile("[\ud800-\udfff]")

_COUNTING = (
    """CREATE TEMP TABLE support AS
    SELECT edge, :sign * count(DISTINCT (source << 32) + ordinal) AS documents, :sign * count(*) AS evidence
    FROM sentences CROSS JOIN evidence ON sentence = sentences.id
    WHERE source IN (SELECT value FROM json_each(:sources)) GROUP BY edge""",
    """INSERT INTO postings SELECT value, head, sum(support.documents)
    FROM support CROSS JOIN edges ON edges.id = edge CROSS JOIN nodes ON nodes.id = tail, json_each(terms)
    WHERE true GROUP BY value, head ON CONFLICT DO UPDATE SET weight = weight + excluded.weight""",
    """UPDATE edges SET documents = edges.documents + support.documents, evidence = edges.evidence + support.evidence
    FROM support WHERE id = edge""",
    "DROP TABLE support",
)


def storable(text: str) -> str:
    """SQLite keeps UTF-8, which cannot hold half of a surrogate pair. Offsets stay as they are."""
    return _SURROGATE.sub("\ufffd", text)


def remove_sources(connection: Connection, names: Iterable[str]) -> int:
    """Remove the sources that have these names, and what only they supported. Return how many there were."""
    found = connection.execute(
        "DELETE FROM sources WHERE name IN (SELECT value FROM json_each(?)) RETURNING id",
        [json.dumps([*map(storable, names)])],
    ).fetchall()
    _clear(connection, found)
    return len(found)


def _clear(connection: Connection, found: list[tuple[int]]) -> None:
    _count(connection, [source for (source,) in found], -1)
    connection.executemany("DELETE FROM evidence WHERE sentence IN (SELECT id FROM sentences WHERE source = ?)", found)
    connection.executemany("DELETE FROM sentences WHERE source = ?", found)
    connection.executemany("DELETE FROM alias_uses WHERE source = ?", found)


def _count(connection: Connection, sources: list[int], sign: int) -> None:
    """Add the sources' share to the counts that look-ups read, or subtract it."""
    for statement in _COUNTING:
        connection.execute(statement, {"sources": json.dumps(sources), "sign": sign})


@contextmanager
def batch(connection: Connection) -> Iterator[Batch]:
    """A transaction in which sources are added. Many small ones share the cost of counting and committing."""
    with transaction(connection):
        yield (added := Batch(connection))
        added.finish()


def _place(document: Document) -> tuple[str | None, str | None, int | None, int | None]:
    identifier = None if document.id in (None, document.origin) else storable(str(document.id))
    source = document.source
    return (identifier, source.sheet, source.row, source.page) if source else (identifier, None, None, None)


class Batch:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._cursor = connection.cursor()
        self._begun: list[int] = []
        self._sources: dict[str, int] = {}
        self._nodes: dict[tuple[str, str, str | None], tuple[int, list[int]]] = {}  # each with its aliases
        self._edges: dict[tuple[int, int], int] = {}

    def add(self, name: str, documents: Iterable[Document]) -> Source:
        """Store the documents' relations, to take the place of any that the source had. On an error, store nothing."""
        source = self._insert("INSERT INTO sources DEFAULT VALUES")
        self._begun.append(source)
        count = evidence = 0
        aliases: set[int] = set()
        try:
            for count, article in enumerate(articles(documents), 1):
                if article.whole.relations:
                    evidence += self._write(article, source, count, aliases)
        finally:
            if self._connection.in_transaction:  # a full disk ends it
                self._cursor.executemany("INSERT INTO alias_uses VALUES (?, ?)", ((source, each) for each in aliases))
        self._cursor.execute("UPDATE sources SET documents = ?, evidence = ? WHERE id = ?", (count, evidence, source))
        self._sources[storable(name)] = source
        return Source(storable(name), count, evidence)

    def finish(self) -> None:
        """The old sources go after the new ones count, so that a node or edge in both keeps its id.

        Those that failed go the same way. A savepoint for each would make large sources take quadratic time.
        """
        _count(self._connection, self._begun, 1)
        remove_sources(self._connection, self._sources)
        self._cursor.executemany("UPDATE sources SET name = ? WHERE id = ?", self._sources.items())
        _clear(self._connection, self._cursor.execute("DELETE FROM sources WHERE name IS NULL RETURNING id").fetchall())

    def _write(self, article: Article, source: int, ordinal: int, aliases: set[int]) -> int:
        """Store the article's relations, and return how many pieces of evidence they make."""
        document = article.whole
        windows = list(Windowing().windows(fold(document.text)))
        starts = [start for start, _ in windows]
        heads: dict[int, int] = {}
        by_sentence = defaultdict(list)
        for relation in document.relations:
            head, tail = relation.head, relation.tail
            assert isinstance(head, Entity) and isinstance(tail, Entity)
            heads[head.start] = self._node("disease", head, aliases)
            node = self._node(_TAIL_LABELS[relation.relation], tail, aliases)
            edge = self._edge(heads[head.start], relation.relation, node)
            score = round((head.score or 1) * (tail.score or 1), 4)
            by_sentence[max(bisect_right(starts, tail.start) - 1, 0)].append(
                (edge, tail.start, tail.end, head.start, head.end, score, head.hypothetical or tail.hypothetical)
            )
        for name, alias in stated_aliases(document):
            if name.start in heads:
                aliases.add(self._alias(heads[name.start], alias.text))

        rows: list[tuple[object, ...]] = []
        for index, pieces in by_sentence.items():
            start, end = windows[index]
            text = storable(document.text[start : max(end, *(piece[2] for piece in pieces))])
            place = _place(article.part_at(start))
            sentence = self._insert(
                "INSERT INTO sentences VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", source, ordinal, *place, start, text
            )
            rows += ((sentence, *piece) for piece in pieces)
        return self._connection.executemany(
            "INSERT OR IGNORE INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows
        ).rowcount

    def _node(self, label: str, entity: Entity, aliases: set[int]) -> int:
        key = label, entity.text, entity.concept
        if key not in self._nodes:
            name = storable(entity.concept or fold(entity.text))
            node = self._find("SELECT id FROM nodes WHERE name = ? AND label = ?", name, label) or self._insert(
                "INSERT INTO nodes VALUES (NULL, ?, ?, ?)", label, name, _JSON.encode(node_terms(label, name))
            )
            self._nodes[key] = node, [self._alias(node, text) for text in dict.fromkeys((name, entity.text))]
        node, used = self._nodes[key]
        aliases.update(used)
        return node

    def _alias(self, node: int, text: str) -> int:
        """A node lasts while it has an alias, and an alias while some source uses it."""
        text = storable(text)
        return self._find("SELECT id FROM aliases WHERE node = ? AND text = ?", node, text) or self._insert(
            "INSERT INTO aliases VALUES (NULL, ?, ?, ?)", node, text, fold(text)
        )

    def _edge(self, head: int, relation: str, tail: int) -> int:
        if (head, tail) not in self._edges:
            self._edges[head, tail] = self._find(
                "SELECT id FROM edges WHERE head = ? AND tail = ?", head, tail
            ) or self._insert("INSERT INTO edges (head, relation, tail) VALUES (?, ?, ?)", head, relation, tail)
        return self._edges[head, tail]

    def _find(self, query: str, *values: object) -> int | None:
        row = self._cursor.execute(query, values).fetchone()
        return row and row[0]

    def _insert(self, statement: str, *values: object) -> int:
        identifier = self._cursor.execute(statement, values).lastrowid
        assert identifier
        return identifier
