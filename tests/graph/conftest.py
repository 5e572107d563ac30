import pytest
from samples import HANDBOOK, marked

from vetner.graph import Graph


@pytest.fixture
def graph(tmp_path, extractor):
    graph = Graph(tmp_path / "图 #1.db", extractor)
    graph.add_extracted("handbook", map(marked, HANDBOOK))
    return graph
