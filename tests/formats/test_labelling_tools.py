"""Files as Label Studio, doccano and brat save them."""

import json

import pytest
from samples import ROOT, found, spans

from vetner import VetnerError
from vetner.formats import read_labelled

TEXT = "猪瘟未见腹泻"


def region(start, end, label, text=TEXT):
    value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
    return {"id": f"r{start}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}


def choice(start, end, name):
    return {"id": f"r{start}", "to_name": "text", "type": "choices", "value": {"start": start, "choices": [name]}}


def task(*annotations, data=None):
    return {"id": 1, "data": data or {"text": TEXT}, "annotations": list(annotations)}


def by(labeller, *results, **more):
    return {"completed_by": labeller, "result": list(results), **more}


DISEASE, ANIMAL, SIGN = region(0, 2, "D"), region(0, 1, "A"), region(4, 6, "S")


@pytest.fixture
def read(tmp_path):
    def run(files, **options):
        for name, content in (files if isinstance(files, dict) else {"a.json": files}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return read_labelled(tmp_path, **options)

    return run


def test_cancelled_annotations_and_predictions_are_not_gold(read):
    tasks = [task(by(1, ANIMAL, was_cancelled=True), by(2, DISEASE)), task() | {"predictions": [by(0, SIGN)]}]
    assert [found(document) for document in read(tasks)] == [[("猪瘟", "D")]]
    with pytest.raises(VetnerError, match="no task has an annotation"):
        read(tasks[1:])


def test_choices_directions_and_other_results(read):
    arrow = {"type": "relation", "from_id": "r4", "to_id": "r0", "direction": "left", "labels": ["has_symptom"]}
    rating = {"type": "rating", "value": {"rating": 3}}
    data = {"农场": "一场", "病历": TEXT}
    (document,) = read([task(by(1, arrow, choice(4, 6, "否定"), SIGN, DISEASE, rating), data=data)])
    assert [(e.text, e.negated) for e in document.entities] == [("猪瘟", False), ("腹泻", True)]
    assert [(r.head.text, r.tail.text) for r in document.relations] == [("猪瘟", "腹泻")]
    assert document.extra == {"农场": "一场", "unread": [rating]}


def test_label_studio_offsets_in_utf16_and_escaped_line_ends(read):
    old = region(2, 6, "D") | {"value": {"start": 2, "end": 5, "text": "猪\\n瘟", "labels": ["D"]}}
    assert spans(read([task(by(1, old), data={"text": "🐷猪\n瘟了"})])[0]) == [(1, 4, "D")]


def test_labellers_who_disagree_need_a_choice(read):
    tasks = [task(by(1, DISEASE, SIGN), by({"email": "b@farm.cn"}, ANIMAL, SIGN, choice(4, 6, "negated")), by(3))]
    with pytest.raises(VetnerError, match=r"a.json:1: the labellers a/1 and a/b@farm.cn and a/3 disagree.*--labeller"):
        read(tasks)
    assert found(read(tasks, labeller=["9", "b@farm.cn", "1"])[0]) == [("猪", "A"), ("腹泻", "S")]
    assert [(e.text, e.negated) for e in read(tasks, labeller="majority")[0].entities] == [("腹泻", False)]


def test_agreement_or_ground_truth_needs_no_choice(read):
    assert len(read([task(by(1, DISEASE, SIGN), by(2, SIGN, DISEASE))])) == 1
    assert found(read([task(by(1, DISEASE), by(2, ANIMAL, ground_truth=True))])[0]) == [("猪", "A")]


def test_two_annotations_under_one_login_are_two_labellers(read):
    assert [found(d) for d in read([task(by(1, DISEASE), by(1, ANIMAL))], labeller="1.2")] == [[("猪", "A")]]


def test_two_exports_by_the_same_login_are_two_labellers(read):
    files = {"li.json": [task(by(1, DISEASE))], "wu.json": [task(by(1, ANIMAL))]}
    with pytest.raises(VetnerError, match="li/1 and wu/1 disagree"):
        read(files)
    assert [found(d) for d in read(files, labeller="wu")] == [[("猪", "A")]]


def test_doccano_records_without_ids_are_matched_by_text(read):
    with pytest.raises(VetnerError, match="li and wu disagree"):
        read({name: {"text": TEXT, "label": [[0, end, "D"]]} for name, end in (("li.jsonl", 1), ("wu.jsonl", 2))})


def test_json_min_has_a_row_for_each_annotation(read):
    row = {"text": TEXT, "id": 7, "created_at": "2026-01-01"}
    rows = [
        row | {"annotator": 1, "annotation_id": 1},
        row | {"annotator": 2, "annotation_id": 2, "ner": [SIGN["value"]]},
    ]
    assert [(d.id, found(d), d.extra) for d in read(rows, labeller="2")] == [(7, [("腹泻", "S")], {})]
    with pytest.raises(VetnerError, match="Export as JSON instead"):
        read([rows[1] | {"status": "negated"}])


def test_doccano_has_a_file_for_each_labeller(read):
    def file(*labels):
        return "\n".join(json.dumps({"id": n, "text": TEXT, "label": x, "Comments": []}) for n, x in enumerate(labels))

    files = {"li.jsonl": file([[0, 2, "D"]], []), "wu.jsonl": file([[0, 1, "A"]], [[4, 6, "S"]])}
    with pytest.raises(VetnerError, match=r"li and wu disagree \(documents in dispute: 1\)"):
        read(files)
    assert [found(d) for d in read(files, labeller="li")] == [[("猪瘟", "D")], [("腹泻", "S")]]


def test_doccano_offsets_after_an_emoji_are_never_guessed(read):
    records = [{"data": "🐷猪瘟了", "labels": [[2, 4, "D"]]}]
    with pytest.raises(VetnerError, match=r"ambiguous.*--offsets utf-16"):
        read(records)
    assert [found(read(records, offsets=unit)[0]) for unit in ("utf-16", "code-points")] == [
        [("猪瘟", "D")],
        [("瘟了", "D")],
    ]
    assert found(read([{"text": "🐷猪瘟", "label": [[2, 4, "D"]]}])[0]) == [("猪瘟", "D")]
    assert found(read([{"text": "🐷猪瘟", "label": [[1, 3, "D"]]}])[0]) == [("猪瘟", "D")]


@pytest.mark.parametrize(
    ("text", "start"), [("病\n了\n猪瘟", 4), ("病\r\n了\r\n猪瘟", 4), ("病\n了\n猪瘟", 6), ("\ufeff病了猪瘟", 3)]
)
def test_brat_survives_changed_line_ends_and_a_byte_order_mark(read, text, start):
    (document,) = read({"a.txt": text, "a.ann": f"T1\tD {start} {start + 2}\t猪瘟\r\nA1\tNegation T1\r\n"})
    assert [(document.text[e.start : e.end], e.negated) for e in document.entities] == [("猪瘟", True)]


def test_brat_folders_are_labellers(read):
    files = {"li/a.txt": TEXT, "wu/a.txt": TEXT, "li/a.ann": "T1\tD 0 2\t猪瘟", "wu/a.ann": "", "li/visual.conf": "x"}
    assert [(d.id, found(d)) for d in read(files, labeller="li")] == [("a", [("猪瘟", "D")])]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": TEXT, "a.ann": "\nT1\tS 0 1;4 6\t猪 腹泻"}, "a.ann:2: T1 is discontinuous"),
        ({"a.txt": TEXT, "a.ann": "T1\tD 0 2\t猪瘟\nR1\tx Arg1:T1 Arg2:T9"}, "a.ann:2: .*links T9"),
        ({"a.txt": TEXT, "a.ann": "T1\tD 0 2\t猪瘟\nT2\tD 3 5\t猪瘟"}, "a.ann: offsets 3 to 5 hold '见腹'"),
        ({"a.txt": TEXT, "a.ann": "T1\tD 0\t猪瘟"}, "a.ann:1: .*not a brat line"),
        ({"a.ann": ""}, "a.txt, is not beside it"),
        ({"all.zip": "PK"}, "Unpack it"),
        ([{"text": TEXT, "annotations": [{"label": 7, "start_offset": 0, "end_offset": 2}]}], "7 is a number"),
        ([task(by(1), data={"a": "猪", "b": "牛"})], "unclear which field"),
        ('[\n{"text": "", "entities": []},', "a.json:2: the file ends before"),
        ('[{"text": "", "entities": []},\n{"text": }]', "a.json:2: this is not JSON"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, files, message):
    with pytest.raises(VetnerError, match=message):
        read(files)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


ARROW = {"type": "relation", "from_id": "r0", "to_id": "r4", "direction": "right", "labels": ["x"]}
SOUND = [
    task(by(1, DISEASE, SIGN, choice(4, 6, "negated"), ARROW), by({"id": 2}, ANIMAL)),
    {"text": TEXT, "id": 1, "annotator": 1, "annotation_id": 1, "label": [SIGN["value"]]},
    {"text": "猪🐷", "label": [[0, 1, "A"]]},
    {
        "text": "猪🐷",
        "entities": [{"id": 0, "start_offset": 0, "end_offset": 1, "label": "A"}],
        "relations": [{"from_id": 0, "to_id": 0, "type": "x"}],
    },
]


def test_any_damage_to_a_record_ends_in_a_result_or_a_message(read):
    refused = 0
    for record in SOUND:
        for *path, last in filter(None, places(record)):
            for junk in (None, -1, "x", [], [[]], {"a": 1}, ...):
                inner = damaged = json.loads(json.dumps(record))
                for key in path:
                    inner = inner[key]
                if junk is ...:
                    del inner[last]
                else:
                    inner[last] = junk
                try:
                    documents = read([damaged], labeller="majority")
                except VetnerError:
                    refused += 1
                else:
                    assert all(d.text[e.start : e.end] == e.text != "" for d in documents for e in d.entities)
    assert refused


SAMPLES = {
    "label_studio/legacy_completions_348.json": (1, 38, 0),
    "label_studio/ner_annotation.json": (1, 1, 0),
    "label_studio/ner_tasks_with_predictions.json": "no task has an annotation",
    "label_studio/ner_with_relations.json": (1, 4, 3),
    "doccano/relation_export_prettyprinted.jsonl": (1, 4, 3),
    "doccano/relation_import.jsonl": (1, 4, 3),
    "doccano/sequence_export.jsonl": (3, 4, 0),
    "doccano/sequence_import_example.conll": (2, 2, 0),
    "doccano/sequence_import_example.jsonl": ':3: this record has no "text"',
    "doccano/sequence_import_example_overlapping.jsonl": (1, 1, 0),
    "brat": (4, 40, 13),
    "brat/news/000-introduction.txt": (1, 7, 2),
}


@pytest.mark.parametrize(("name", "expected"), SAMPLES.items())
def test_the_tools_own_samples(name, expected):
    path = ROOT.parent / "shared" / "data" / "formats" / name
    if not path.exists():
        pytest.skip("the samples are not beside this checkout")
    if isinstance(expected, str):
        with pytest.raises(VetnerError, match=expected):
            read_labelled(path)
    else:
        read = read_labelled(path)
        assert (len(read), sum(len(d.entities) for d in read), sum(len(d.relations) for d in read)) == expected
