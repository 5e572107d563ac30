"""The graph as users meet it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import vetner
from vetner.document import Document
from vetner.errors import VetnerError
from vetner.extraction.relations import check_labels
from vetner.formats import ReadOptions
from vetner.graph import database, export, lookups, matching, storing
from vetner.graph.files import add_files, source_name
from vetner.graph.records import Entry, Evidence, Matches, Node, Source

if TYPE_CHECKING:
    from vetner.extraction import Extractor

_DEFAULTS = ReadOptions()


class Graph:
    """The graph in the file at `path`, which the first addition creates. It needs no closing, and threads may share it.

    `extractor` reads the sources and the descriptions to match. The default is the bundled model.
    """

    def __init__(self, path: str | PathLike[str], extractor: Extractor | None = None) -> None:
        self.path = Path(path)
        if extractor:
            self._extractor = extractor

    @cached_property
    def _extractor(self) -> Extractor:
        return vetner.load()

    def add(self, source: str, texts: Iterable[str | Document]) -> Source:
        """Extract from the texts, and keep their relations in place of any that the source had."""
        return self.add_extracted(source, self._pipe(texts))

    def add_extracted(self, source: str, documents: Iterable[Document]) -> Source:
        """As `add`, for documents that have their entities. Those without relations between entities get them here."""
        with database.writing(self.path, create=True) as connection, storing.batch(connection) as batch:
            return batch.add(source, documents)

    def add_files(
        self,
        *paths: str | PathLike[str],
        options: ReadOptions = _DEFAULTS,
        pipe: Callable[[Iterable[Document]], Iterator[Document]] | None = None,
    ) -> list[Source]:
        """Add each file, or each under a folder, as a source. `pipe` takes the place of the extractor's.

        A file that cannot be read keeps what it had in the graph, and is reported once the others are in.
        """
        return add_files(self.path, map(Path, paths), options, pipe or self._pipe)

    def remove(self, source: str | PathLike[str]) -> None:
        """Remove a source, given by its name or its file's path, with the edges and nodes that only it supported."""
        with database.writing(self.path, create=False) as connection, database.transaction(connection):
            names = str(source), source_name(Path(source))
            if not any(storing.remove_sources(connection, [name]) for name in names):
                raise VetnerError(f"{self.path} has no source {str(source)!r}. `vetner graph sources` lists them.")

    def sources(self) -> list[Source]:
        with database.reading(self.path) as connection:
            return lookups.sources(connection)

    def search(self, text: str, limit: int = 20) -> list[Node]:
        """The nodes with this name or alias, and then those with one that contains it."""
        with database.reading(self.path) as connection:
            return lookups.search(connection, text, limit)

    def show(self, name: str, limit: int | None = 10) -> list[Entry]:
        """Each node with this name or alias, with up to `limit` edges of each relation."""
        with database.reading(self.path) as connection:
            return [lookups.entry(connection, node, limit) for node in lookups.find(connection, name)]

    def neighbours(self, node: int, limit: int | None = 10) -> Entry:
        """As `show`, for the node with this id."""
        with database.reading(self.path) as connection:
            return lookups.entry(connection, lookups.node(connection, node), limit)

    def evidence(self, edge: int, limit: int | None = None, offset: int = 0) -> list[Evidence]:
        """The evidence for the edge with this id: by score, with the hypothetical last."""
        with database.reading(self.path) as connection:
            return lookups.evidence(connection, edge, limit, offset)

    def match(self, description: str, limit: int = 5) -> Matches:
        """Rank the graph's diseases by the signs and species described. This is a look-up, not a diagnosis."""
        with database.reading(self.path) as connection:
            matching.check(description, limit)
            return matching.match(connection, self._extractor(description), limit)

    def export(self, path: str | PathLike[str], form: Literal["graphml", "neo4j"] | None = None) -> None:
        """Write a GraphML file, or a folder of CSV files for Neo4j. By default a path in `.graphml` gets the first."""
        export.write(self.path, Path(path), form)

    def _pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        check_labels(self._extractor.labels)
        return self._extractor.pipe(texts)
