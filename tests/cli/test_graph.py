import json
from pathlib import Path

import pytest

TABLE = "编号,症状,诊断,备注\n1,病牛左腹膨大，反刍停止,瘤胃臌气,咳嗽\n2,仔猪拉黄色稀粪,仔猪黄痢,\n"


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("病历.csv").write_text(TABLE, "gbk")


def test_from_a_table_to_look_ups(cli):
    for path in ("病历.csv", Path("病历.csv").resolve()):
        cli("graph", "build", path, "--column", "症状", "--column", "诊断")
    assert [source["documents"] for source in json.loads(cli("graph", "sources", "--json"))] == [2]
    shown = cli("graph", "show", "瘤胃鼓气")
    assert "“病牛左腹膨大，反刍停止” (病历.csv:2)" in shown
    assert "咳嗽" not in shown
    (entry,) = json.loads(cli("graph", "show", "反刍停止", "--json", "--evidence"))
    assert [quote["row"] for quote in entry["edges"][0]["quotes"]] == [2]
    matched = cli("graph", "match", "--text", "病牛左腹膨大，不反刍")
    assert "不是诊断" in matched
    assert "1. 瘤胃臌气" in matched
    cli("graph", "export", "--output", "out.graphml")
    assert "瘤胃臌气" in Path("out.graphml").read_text("utf-8")
    with pytest.raises(SystemExit, match="Try 瘤胃臌气"):
        cli("graph", "show", "瘤胃")
    cli("graph", "remove", "病历.csv")
    assert json.loads(cli("graph", "sources", "--json")) == []


def test_a_text_needs_a_name_so_that_it_replaces_no_other(cli):
    with pytest.raises(SystemExit, match="--source NAME"):
        cli("graph", "build", "--text", "猪瘟的防治。病猪高热。")
    cli("graph", "build", "--text", "猪瘟的防治。病猪高热。", "--source", "[red]笔记")
    assert "[red]笔记" in cli("graph", "sources")


def test_extract_and_evaluate_relations(cli):
    cli("extract", "病历.csv", "--relations", "--output", "found.jsonl")
    record = json.loads(Path("found.jsonl").read_text("utf-8").splitlines()[0])
    relation = next(each for each in record["relations"] if each["tail"] == "反刍停止")
    assert record["entities"][relation["head_index"]]["text"] == "瘤胃臌气"
    assert json.loads(cli("evaluate", "found.jsonl", "--json"))["relations"]["f1"] == 1
    assert "has_symptom" in cli("evaluate", "found.jsonl")
    assert "瘤胃臌气,症状,反刍停止" in cli("extract", "病历.csv", "--relations", "--format", "csv")
    assert "易感动物" in cli("extract", "病历.csv", "--relations", "--format", "table")
    with pytest.raises(SystemExit, match="no place for relations"):
        cli("extract", "病历.csv", "--relations", "--output", "report.html")
