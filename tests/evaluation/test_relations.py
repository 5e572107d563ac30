import json

from vetner import Document, Relation
from vetner.evaluation import Tally, score_relations
from vetner.formats import inline, jsonl, read_labelled
from vetner.formats.conversion import write_labelled


def stating(*triples):
    return Document("", relations=tuple(Relation(*triple.split()) for triple in triples))


def test_heads_match_when_one_contains_the_other_and_each_fact_counts_once():
    gold = stating("鹅绦虫病 has_symptom 消瘦", "鹅绦虫病 affects 幼鹅", "鹅绦虫病 is_a 寄生虫病")
    predicted = stating(
        "绦虫病 has_symptom 消瘦",
        "绦虫病 has_symptom 消瘦",
        "绦虫 has_symptom 消瘦",
        "鹅绦虫病 affects 鹅",
        "球虫病 is_a 寄生虫病",
    )
    report = score_relations([gold], [predicted])
    assert report.overall == Tally(gold=3, predicted=4, correct=1)
    assert report.labels["has_symptom"] == Tally(gold=1, predicted=2, correct=1)


def test_only_documents_with_relation_labels_count():
    records = [{"text": "甲", "entities": []}, {"text": "乙", "entities": [], "relations": []}]
    gold = [*jsonl.read("\n".join(map(json.dumps, records)), "gold"), *inline.read("# 1\n丙", "gold")]
    assert [score_relations([each], [stating("猪瘟 affects 猪")]).overall.predicted for each in gold] == [0, 1, 0]


def test_conversion_keeps_unlabelled_documents_out_of_the_scores(tmp_path):
    write_labelled(inline.read("# 1\n甲\nR 猪瘟 | affects | 猪\n# 2\n乙", "gold"), tmp_path / "gold.jsonl")
    gold = read_labelled(tmp_path / "gold.jsonl")
    assert score_relations(gold, [stating("猪瘟 affects 猪")] * 2).overall == Tally(1, 1, 1)
