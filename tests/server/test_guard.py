import http.client
import logging
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from vetner.server.limits import Limits

BODY = {"texts": ["病牛发热"]}


class Held:
    """An extractor that stops at a text that starts with 停, until it is released."""

    def __init__(self, extractor):
        self.labels, self._extractor = extractor.labels, extractor
        self.reached, self.released = threading.Event(), threading.Event()

    def pipe(self, documents):
        if documents[0].text.startswith("停"):
            self.reached.set()
            self.released.wait(30)
        if documents[0].text.startswith("错"):
            raise KeyError(documents[0].text)
        return self._extractor.pipe(documents)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1", "origin": "http://localhost:1", "sec-fetch-site": "same-origin"}, 200),
        ({"host": "[::1]:1"}, 200),
        ({"host": "other.example", "origin": "http://other.example"}, 403),
        ({"host": "127.0.0.1.other.example"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:2"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_without_a_key_other_sites_are_refused(client, headers, status):
    assert client.post("/v1/extract", json=BODY, headers=headers).status_code == status
    assert client.get("/v1/graph/sources", headers=headers).status_code == status


def test_a_key_guards_the_whole_api(serving, extractor, graph):
    client = serving(extractor, graph, key="sesame")
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            assert client.request(method, path).status_code == (200 if path == "/health" else 401)
    for headers, status in [
        ({"authorization": "Bearer sesame", "host": "farm.example"}, 200),
        ({"x-api-key": "sesame"}, 200),
        ({"authorization": "Bearer sesam"}, 401),
        ({"authorization": b"Bearer \xff"}, 401),
    ]:
        assert client.post("/v1/extract", json=BODY, headers=headers).status_code == status


def test_a_large_body_is_refused_however_it_is_sent(serving, extractor):
    client = serving(extractor, limits=Limits(body_bytes=1000))
    assert client.post("/v1/extract", content=iter([b" " * 600] * 2)).status_code == 413

    unsent = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=10)
    unsent.request("POST", "/v1/extract", headers={"content-length": "1001"})
    assert unsent.getresponse().status == 413
    unsent.close()

    # This client reads nothing until it has sent everything, and asks for the connection to be closed.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="413") as refused:
        opener.open(str(client.base_url.join("/v1/extract")), b" " * 20_000_000)
    refused.value.close()


@pytest.mark.parametrize(("queue", "status"), [(1, 429), (2, 200)])
def test_a_huge_request_holds_up_only_its_place_in_the_queue(serving, extractor, queue, status):
    client = serving(held := Held(extractor), limits=Limits(queue=queue))
    with ThreadPoolExecutor() as pool:
        huge = pool.submit(client.post, "/v1/extract", json={"texts": ["停" + " " * 200_000]})
        assert held.reached.wait(30)
        assert client.get("/health").json() == {"status": "ok"}
        assert client.post("/v1/extract", json=BODY).status_code == status
        assert not huge.done()
        held.released.set()
        assert huge.result().status_code == 200
    assert client.post("/v1/extract", json=BODY).status_code == 200


def test_a_fault_is_logged_without_the_text(serving, extractor, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("vetner"), "handlers", [caplog.handler])
    client = serving(Held(extractor))
    assert client.post("/v1/extract", json={"texts": ["错病牛"]}).status_code == 500
    assert "KeyError" in caplog.text
    assert "病牛" not in caplog.text
    assert client.post("/v1/extract", json=BODY).status_code == 200
