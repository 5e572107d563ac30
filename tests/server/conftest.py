import threading
from contextlib import ExitStack

import httpx
import pytest
import uvicorn
from samples import HANDBOOK, marked

from vetner.graph import Graph
from vetner.server.app import create_app
from vetner.server.listening import listen


@pytest.fixture(scope="session")
def graph(tmp_path_factory, extractor):
    graph = Graph(tmp_path_factory.mktemp("graph") / "graph.db", extractor)
    graph.add_extracted("handbook", map(marked, HANDBOOK))
    graph.add_extracted("<img src=x>", [marked("{猪丹毒|D}病猪🐷<b>{发热|S}</b>。")])
    return graph


@pytest.fixture(scope="module")
def serving():
    """Start a real server on loopback with `create_app`'s arguments, and return a client for it."""
    with ExitStack() as stack:

        def start(*arguments, **options):
            listener = stack.enter_context(listen("127.0.0.1", 0, False))
            server = uvicorn.Server(uvicorn.Config(create_app(*arguments, **options), log_config=None, ws="none"))
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return stack.enter_context(httpx.Client(base_url=url, timeout=60, trust_env=False))

        yield start


@pytest.fixture(scope="module")
def client(serving, extractor, graph):
    return serving(extractor, graph)
