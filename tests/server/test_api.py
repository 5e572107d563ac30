import io
import json
import logging
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import openpyxl
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode

from vetner.formats import jsonl, read_stream
from vetner.server.limits import Limits

TEXTS = ["病牛瘤胃鼓气，未见腹泻。", "", "\n", "🐷患猪瘟👨‍⚕️后发热", "\ud83d腹泻\0"]
TABLE = "耳号,症状\n0012,=病牛发热\n0013,未见腹泻\n"


def upload(client, name, content, query="", **fields):
    return client.post(f"/v1/extract/file{query}", files={"file": (name, content)}, data=fields)


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["症状"])
    book.active.append(["病牛发热"])
    return book


def test_texts_come_back_in_the_native_format(client, extractor):
    documents = client.post("/v1/extract", content=json.dumps({"texts": TEXTS})).json()["documents"]
    assert documents == [json.loads(jsonl.write(document)) for document in extractor.pipe(TEXTS)]
    assert (documents[0]["entities"][-1]["text"], documents[0]["entities"][-1]["negated"]) == ("腹泻", True)
    assert client.post("/v1/extract", json={"texts": []}).json() == {"documents": []}


def test_requests_that_are_read_together_get_their_own_results(client):
    def ask(number):
        texts = [f"{number}号病牛发热"] * (number % 4)
        documents = client.post("/v1/extract", json={"texts": texts}).json()["documents"]
        return [document["text"] for document in documents] == texts

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(ask, range(48)))


def test_relations(client):
    (document,) = client.post("/v1/extract", json={"texts": ["猪丹毒的症状是发热。"], "relations": True}).json()[
        "documents"
    ]
    assert [(r["head"], r["relation"], r["tail"]) for r in document["relations"]] == [("猪丹毒", "has_symptom", "发热")]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b'{"text": "a"}',
        b'{"texts": "a"}',
        b'{"texts": [null]}',
        '{"texts": ["猪瘟"]}'.encode("gbk"),
        b"[" * 10**5,
        rb'{"\ud83d": 1}',
    ],
    ids=range(7),
)
def test_a_wrong_body_is_shown_a_right_one(client, body):
    response = client.post("/v1/extract", content=body)
    assert response.status_code == 422
    assert 'like {"texts": [' in response.json()["detail"]


def test_a_table_keeps_its_cells_and_its_name_is_no_path(client):
    answer = upload(client, r"..\..\a/病例.csv", TABLE.encode("gbk")).json()
    assert [(d["耳号"], d["source"]["file"], d["source"]["row"]) for d in answer["documents"]] == [
        ("0012", "病例.csv", 2),
        ("0013", "病例.csv", 3),
    ]
    assert upload(client, "a.csv", TABLE.encode(), column="耳号").json()["documents"][0]["text"] == "0012"
    assert "no column 诊断" in upload(client, "a.csv", TABLE.encode(), column="诊断").json()["detail"]
    assert upload(client, "a.xlsx", b"PK broken").status_code == 422


def test_a_workbook_comes_back_with_formulas_as_text(client):
    response = upload(client, "a.csv", TABLE.encode(), "?format=xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(response.content)).worksheets[0]["B2"]
    assert (cell.value, cell.data_type) == ("=病牛发热", "s")
    assert response.headers["content-disposition"].startswith("attachment")


def test_what_was_not_read_is_told_to_the_sender_and_not_to_the_log(client, monkeypatch):
    book = workbook()
    book.create_sheet("旧账").sheet_state = "hidden"
    monkeypatch.setattr(logging.getLogger("vetner"), "handlers", [logging.StreamHandler(log := io.StringIO())])
    assert "旧账" in upload(client, "a.xlsx", saved(book)).json()["notes"][0]
    assert "旧账" in json.loads(upload(client, "a.xlsx", saved(book), "?format=csv").headers["vetner-notes"])
    assert log.getvalue() == ""
    list(read_stream(io.BytesIO(saved(book)), "a.xlsx"))
    assert "旧账" in log.getvalue()


def test_limits_hold_for_texts_and_for_files_once_unpacked(serving, extractor):
    client = serving(extractor, limits=Limits(body_bytes=100_000, texts=3, characters=50))
    for texts, status in ([""] * 3, 200), ([""] * 4, 413), (["牛" * 50], 200), (["牛" * 25, "牛" * 26], 413):
        assert client.post("/v1/extract", json={"texts": texts}).status_code == status
    assert upload(client, "a.csv", ("症状\n" + "发热\n" * 4).encode()).status_code == 413
    assert upload(client, "a.xlsx", saved(workbook())).status_code == 200

    sparse = workbook()
    sparse.active["ZZ1000"] = 1
    assert upload(client, "a.xlsx", saved(sparse)).status_code == 413
    for part in "sheet1.xml", "sheet1.png":
        plain = zipfile.ZipFile(io.BytesIO(saved(workbook())))
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as padded:
            for name in plain.namelist():
                content = plain.read(name).replace(b"sheet1.xml", part.encode())
                padded.writestr(name.replace("sheet1.xml", part), content + b" " * 400_000 * ("sheet1" in name))
        response = upload(client, "a.xlsx", stream.getvalue())
        assert (response.status_code, "unpacks to" in response.text) == (413, True)


def test_the_graph_answers_as_it_does_in_python(client, graph):
    (entry,) = graph.show("红袍症")
    edge = entry.edges[0].id
    assert client.get("/v1/graph/search", params={"text": "红袍"}).json() == [asdict(entry.node)]
    assert client.get("/v1/graph/show", params={"name": "红袍症"}).json() == [asdict(entry)]
    assert client.get(f"/v1/graph/nodes/{entry.node.id}").json() == asdict(entry)
    assert client.get(f"/v1/graph/edges/{edge}/evidence").json() == [*map(asdict, graph.evidence(edge))]
    assert client.get("/v1/graph/sources").json() == [*map(asdict, graph.sources())]
    assert client.post("/v1/graph/match", json={"text": "病猪发热"}).json() == asdict(graph.match("病猪发热"))
    assert "no node 999" in client.get("/v1/graph/nodes/999").json()["detail"]


def test_no_documentation_page_loads_scripts_from_elsewhere(client):
    assert [client.get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")] == [404, 404, 200]


@pytest.mark.parametrize("mode", GenerationMode)
def test_schemathesis_finds_no_server_error(client, mode):
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 10
    checks = [
        schemathesis.checks.not_a_server_error,
        *schemathesis.checks.CHECKS.get_by_names(["response_schema_conformance"]),
    ]
    for operation in operations:
        if mode is GenerationMode.POSITIVE or operation.body or operation.query:

            @settings(max_examples=10, suppress_health_check=list(HealthCheck))
            @given(operation.as_strategy(mode))
            def try_out(case):
                case.call_and_validate(base_url=str(client.base_url), checks=checks)

            try_out()
