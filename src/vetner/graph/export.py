"""The graph as other programs read it: GraphML, and CSV for `neo4j-admin database import`."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from sqlite3 import Connection
from xml.sax.saxutils import escape

from vetner.errors import VetnerError
from vetner.files import atomic
from vetner.graph import database, lookups
from vetner.graph.records import Edge, Node

_NEO4J_FILES = ("nodes.csv", "relationships.csv")

# Each property's type, under a name that both formats know.
_EDGE_PROPERTIES = {
    "documents": "long",
    "evidence": "long",
    "score": "double",
    "sentence": "string",
    "source": "string",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(graph: Path, path: Path, form: str | None) -> None:
    is_graphml = path.suffix.lower() == ".graphml" if form is None else form == "graphml"
    if form not in (None, "graphml", "neo4j") or (form is None and path.suffix and not (is_graphml or path.is_dir())):
        raise VetnerError(f"{path}: end the name in .graphml for GraphML, or name a folder for Neo4j's two CSV files.")
    if path.exists() and path.is_dir() == is_graphml:
        raise VetnerError(f"{path}: GraphML goes to a file, and Neo4j's CSV files to a folder. Give another path.")
    targets = [path] if is_graphml else [path / name for name in _NEO4J_FILES]
    with database.reading(graph) as connection:
        inputs = {*map(str, database.files_of(graph)), *(source.name for source in lookups.sources(connection))}
        for target in targets:
            if str(target.resolve()) in inputs:
                raise VetnerError(f"{target} is the graph or one of its sources, and would be lost. Give another path.")
        if is_graphml:
            _write_graphml(connection, path)
        else:
            _write_neo4j(connection, *targets)


def _write_graphml(connection: Connection, path: Path) -> None:
    keys = {
        "node": dict.fromkeys(("label", "name", "aliases"), "string"),
        "edge": {"relation": "string", **_EDGE_PROPERTIES},
    }
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, properties in keys.items():
            for name, kind in properties.items():
                file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for node, aliases in _nodes(connection):
            data = _data(keys["node"], (node.label, node.name, json.dumps(aliases, ensure_ascii=False)))
            file.write(f'<node id="n{node.id}">{data}</node>\n')
        for edge in _edges(connection):
            data = _data(keys["edge"], (edge.relation, *_properties(edge)))
            file.write(f'<edge id="e{edge.id}" source="n{edge.head.id}" target="n{edge.tail.id}">{data}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def _write_neo4j(connection: Connection, node_path: Path, edge_path: Path) -> None:
    nodes = (
        # A semicolon separates the members of an array, and has no escape.
        (f"n{node.id}", node.name, ";".join(alias.replace(";", "；") for alias in aliases) or None, node.label.title())
        for node, aliases in _nodes(connection)
    )
    edges = (
        (f"n{edge.head.id}", f"n{edge.tail.id}", edge.relation.upper(), *_properties(edge))
        for edge in _edges(connection)
    )
    typed = (f"{name}:{kind}" for name, kind in _EDGE_PROPERTIES.items())
    with atomic(node_path) as node_file, atomic(edge_path) as edge_file:
        _write_csv(node_file, ("id:ID", "name", "aliases:string[]", ":LABEL"), nodes)
        _write_csv(edge_file, (":START_ID", ":END_ID", ":TYPE", *typed), edges)


def _nodes(connection: Connection) -> Iterator[tuple[Node, list[str]]]:
    for row in connection.execute("SELECT id, label, name FROM nodes ORDER BY id"):
        node = Node(*row)
        yield node, lookups.aliases(connection, node)


def _edges(connection: Connection) -> Iterator[Edge]:
    return (lookups.edge(connection, row[0]) for row in connection.execute("SELECT id FROM edges ORDER BY id"))


def _properties(edge: Edge) -> tuple[object, ...]:
    quote = edge.quote
    return edge.documents, edge.evidence, quote.score, quote.sentence, quote.place


def _data(names: Iterable[str], values: Iterable[object]) -> str:
    return "".join(
        f'<data key="{name}">{escape(_NOT_XML.sub(" ", str(value)), {"\r": "&#13;"})}</data>'
        for name, value in zip(names, values, strict=True)
    )


def _write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(chain([header], rows))
