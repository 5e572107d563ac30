import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from samples import HANDBOOK, marked

from vetner import Source as Place
from vetner import VetnerError
from vetner.graph import Graph, Source

MORE = "{猪丹毒|D}\n病{猪|A}{发热|S}，{皮肤疹块|S}。"


def tails(graph, name):
    return {edge.tail.name: edge.documents for entry in graph.show(name, None) for edge in entry.edges}


def tables(graph):
    with closing(sqlite3.connect(graph.path)) as connection:
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {n: connection.execute(f"SELECT * FROM {n}").fetchall() for n in names if n != "sqlite_sequence"}


def test_evidence_points_into_its_document(graph):
    text = "🐷 豬丹毒\n病猪发烧，\ud83d不吃料。 后期又发高烧。"
    graph.add("notes", [text])
    (entry,) = graph.show("猪丹毒", None)
    quotes = [quote for edge in entry.edges for quote in graph.evidence(edge.id) if quote.source == "notes"]
    assert "发烧" in [text[quote.start : quote.end] for quote in quotes]
    for quote in quotes:
        assert text[quote.head_start : quote.head_end] == "豬丹毒"
        assert text.replace("\ud83d", "\ufffd").startswith(quote.sentence, quote.sentence_start)
        assert quote.sentence_start <= quote.start < quote.end <= quote.sentence_start + len(quote.sentence)
        assert 0 < quote.score <= 1


@pytest.mark.parametrize("name", ["猪丹毒", " 豬丹毒", "打火印", "红袍症"])
def test_any_alias_finds_the_node(graph, name):
    assert [entry.node.name for entry in graph.show(name)] == ["猪丹毒"]


def test_an_unknown_name_is_a_node_under_its_folded_text(graph):
    graph.add_extracted("a", [marked("{ＸＹ病|D}\n{发热|S}"), marked("{xy病|D}\n{发热|S}")])
    (entry,) = graph.show("Xy病")
    assert (entry.node.name, entry.aliases, entry.edges[0].documents) == ("xy病", ["ＸＹ病"], 2)


def test_search_and_neighbours(graph):
    assert [node.name for node in graph.search("牛")] == ["牛", "牛流行热"]
    assert graph.search("%") == []
    entry = graph.neighbours(graph.search("跛行")[0].id, limit=2)
    assert [edge.head.name for edge in entry.edges] == ["牛流行热", "腐蹄病"]
    assert entry.totals == {"has_symptom": 3}
    with pytest.raises(VetnerError, match="no node 999"):
        graph.neighbours(999)


def test_adding_again_replaces_and_removing_leaves_no_trace(graph):
    before = tables(graph)
    for _ in range(2):
        assert graph.add_extracted("more", [marked(MORE)]) == Source("more", 1, 3)
        assert tails(graph, "猪丹毒") == {"发热": 2, "猪": 2, "皮肤疹块": 1, "跛行": 1, "精神沉郁": 1}
    graph.add_extracted("more", [marked("{猪丹毒|D}\n{便秘|S}")])
    assert not graph.show("皮肤疹块")
    graph.remove("more")
    assert tables(graph) == before
    graph.remove("handbook")
    assert not any(tables(graph).values())
    with pytest.raises(VetnerError, match="no source 'handbook'"):
        graph.remove("handbook")


def test_a_section_runs_on_over_pages(graph):
    pages = [replace(marked(text), source=Place("a.pdf", page=n)) for n, text in ((1, "{羊痘|D}"), (2, "{丘疹|S}。"))]
    graph.add_extracted("a.pdf", pages)
    (edge,) = graph.show("羊痘")[0].edges
    assert (edge.tail.name, edge.quote.place, edge.quote.sentence) == ("丘疹", "a.pdf:2", "丘疹。")


def test_a_file_that_cannot_be_read_keeps_its_evidence_and_spares_the_others(tmp_path, extractor):
    graph = Graph(tmp_path / "graph.db", extractor)
    (tmp_path / "a.jsonl").write_text('{"text": "猪丹毒的防治。病猪高热。"}', "utf-8")
    graph.add_files(tmp_path)
    (tmp_path / "a.jsonl").write_text('{"text": "猪丹毒的防治。病猪便秘。"}\n{broken', "utf-8")
    (tmp_path / "b.txt").write_text("猪瘟的防治。病猪便秘。", "gbk")
    with pytest.raises(VetnerError, match=r"(?s)a\.jsonl:2.*1 of 2 files"):
        graph.add_files(tmp_path)
    assert set(tails(graph, "猪丹毒")) == {"猪", "高热"}
    assert set(tails(graph, "猪瘟")) == {"猪", "便秘"}
    (tmp_path / "b.txt").write_text("", "utf-8")
    graph.add_files(tmp_path / "b.txt")
    assert not graph.show("猪瘟") and not graph.show("便秘")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "b.txt", "graph.db"]


def test_a_kill_loses_nothing_that_was_committed(graph):
    script = f"""
import os, sys
from vetner.formats import inline
from vetner.graph import Graph
def dying():
    yield from inline.read({"# 1\n" + MORE!r}, "marks")
    os._exit(9)
graph = Graph(sys.argv[1])
graph.add_extracted("more", inline.read({"# 1\n" + MORE!r}, "marks"))
graph.add_extracted("handbook", dying())
"""
    assert subprocess.run([sys.executable, "-c", script, graph.path]).returncode == 9
    assert [(source.name, source.documents) for source in graph.sources()] == [("handbook", 4), ("more", 1)]
    assert tails(graph, "猪丹毒")["发热"] == 2


def test_threads_look_up_during_a_build(graph):
    before = tails(graph, "猪丹毒")

    def look_up(_):
        return tails(graph, "猪丹毒"), graph.match("病牛不反刍").candidates[0].disease.name

    def documents():
        yield marked(MORE)
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(look_up, range(8))) == [(before, "瘤胃臌气")] * 8

    graph.add_extracted("more", documents())
    assert tails(graph, "猪丹毒") != before


@pytest.mark.parametrize("content", [b"x", "病猪发热".encode() * 200])
def test_another_file_is_never_written_to(tmp_path, content):
    (path := tmp_path / "notes.txt").write_bytes(content)
    with pytest.raises(VetnerError, match="not a vetner graph"):
        Graph(path).add_extracted("a", [])
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version", "Upgrade vetner"), ("application_id", "not a vetner")]
)
def test_a_later_format_or_another_database_is_refused(graph, pragma, message):
    with closing(sqlite3.connect(graph.path)) as connection:
        connection.execute(f"PRAGMA {pragma} = 99")
    with pytest.raises(VetnerError, match=message):
        graph.sources()


def test_a_look_up_makes_no_file(tmp_path):
    with pytest.raises(VetnerError, match="no graph here"):
        Graph(tmp_path / "new" / "graph.db").show("猪瘟")
    assert not any(tmp_path.iterdir())


def test_format_1_opens(tmp_path, extractor):
    """The file was written by the first release with graphs. Never make it again."""
    graph = Graph(shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path), extractor)
    assert graph.show("红袍症")[0].edges[0].quote.sentence == "病猪发热，跛行，精神沉郁。"
    assert graph.match("病牛左腹膨大，不反刍").candidates[0].disease.name == "瘤胃臌气"
    graph.add_extracted("handbook", map(marked, HANDBOOK[:1]))
    assert not graph.show("猪丹毒")
    graph.remove("handbook")
    assert not any(tables(graph).values())
