"""A knowledge graph in one SQLite file, in which each edge keeps the sentences that state it."""

from vetner.graph.graph import Graph
from vetner.graph.records import Candidate, Edge, Entry, Evidence, Matches, Node, SignMatch, Source

__all__ = ["Candidate", "Edge", "Entry", "Evidence", "Graph", "Matches", "Node", "SignMatch", "Source"]
