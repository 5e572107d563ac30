import json

from label_studio_sdk.label_interface import LabelInterface
from label_studio_sdk.label_interface.objects import TaskValue
from samples import documents

from vetner import Document
from vetner.corpus import prelabel, write_labelled

TEXTS = ["病猪未见腹泻。", "今天天气很好。", " ", "🐷那个鸡老是歪着脖子瞎转悠<script>", "怀疑乳房炎，用青霉素。"]


def opened(path):
    interface = LabelInterface(path.with_suffix(".config.xml").read_text("utf-8"))
    interface.validate()
    tasks = json.loads(path.read_text("utf-8"))
    for task in tasks:
        assert interface.validate_task({"data": task["data"]})
    return interface, tasks


def test_predictions_validate_and_the_least_certain_come_first(extractor, tmp_path):
    prelabel(
        (Document(text, id=n) for n, text in enumerate(TEXTS)), extractor, tmp_path / "a.json", add_labels=["饲料"]
    )
    interface, tasks = opened(tmp_path / "a.json")
    assert all(TaskValue(annotations=[], **task) for task in tasks)
    predictions = [task["predictions"][0] for task in tasks]
    assert [interface.validate_prediction(p, return_errors=True) for p in predictions] == [[]] * 4
    assert [p["score"] for p in predictions] == sorted(p["score"] for p in predictions)
    assert (tasks[0]["data"], tasks[-1]["data"]["id"]) == ({"text": TEXTS[3], "id": 3}, 1)
    assert set(interface.get_control("label").labels) == {*extractor.labels, "饲料"}
    assert any(result["value"].get("choices") == ["negated"] for p in predictions for result in p["result"])

    predictions[0]["result"][0]["value"]["labels"] = ["unknown"]
    assert not interface.validate_prediction(predictions[0])
    assert [d.text for d in prelabel(TEXTS, extractor, tmp_path / "a.json", limit=1)] == [TEXTS[3]]


def test_annotations_with_relations_validate(tmp_path):
    write_labelled(documents('{{肺|B}炎|D?}{咳|<"&>}\nR 肺炎 | has_symptom | 咳'), tmp_path / "a.json")
    interface, (task,) = opened(tmp_path / "a.json")
    assert interface.validate_annotation(task["annotations"][0])
