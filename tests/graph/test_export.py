import csv
import json

import networkx
import pytest

from vetner import Document, Entity, Relation, VetnerError

NAME = "甲\"病',\r\n<b>&;\\"


@pytest.fixture
def awkward(graph):
    head, tail = Entity(0, 2, "disease", "甲病", concept=NAME), Entity(3, 6, "symptom", "A;\x01")
    graph.add_extracted("odd", [Document("甲病有A;\x01。", (head, tail), (Relation(head, "has_symptom", tail),))])
    return graph


def test_graphml_loads_in_networkx(awkward, tmp_path):
    awkward.export(tmp_path / "out.GraphML")
    loaded = networkx.read_graphml(tmp_path / "out.GraphML")
    assert (loaded.is_directed(), len(loaded.nodes), len(loaded.edges)) == (True, 18, 21)
    (node,) = (key for key, name in loaded.nodes(data="name") if name == NAME)
    assert json.loads(loaded.nodes[node]["aliases"]) == ["甲病"]
    (edge,) = loaded[node].values()
    assert (edge["relation"], edge["documents"], edge["score"], edge["source"]) == ("has_symptom", 1, 1.0, "odd")


def test_csv_has_neo4js_headers(awkward, tmp_path):
    awkward.export(tmp_path / "out")
    with (
        (tmp_path / "out/nodes.csv").open(encoding="utf-8", newline="") as node_file,
        (tmp_path / "out/relationships.csv").open(encoding="utf-8", newline="") as edge_file,
    ):
        nodes, edges = {row["id:ID"]: row for row in csv.DictReader(node_file)}, list(csv.DictReader(edge_file))
    assert (len(nodes), len(edges)) == (18, 21)
    head, tail = nodes[edges[-1][":START_ID"]], nodes[edges[-1][":END_ID"]]
    assert (head["name"], head[":LABEL"], edges[-1][":TYPE"]) == (NAME, "Disease", "HAS_SYMPTOM")
    assert tail["aliases:string[]"].split(";") == ["A；\x01"]


def test_an_export_overwrites_neither_the_graph_nor_a_source(graph, tmp_path):
    (tmp_path / "nodes.csv").write_text("症状\n病猪发热\n", "utf-8")
    graph.add_files(tmp_path / "nodes.csv")
    for path, form in ((graph.path, "graphml"), (tmp_path, "neo4j")):
        with pytest.raises(VetnerError, match="would be lost"):
            graph.export(path, form)
    with pytest.raises(VetnerError, match=r"\.graphml"):
        graph.export(tmp_path / "out.csv")
