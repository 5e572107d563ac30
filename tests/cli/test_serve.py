import http.client
import json
import re
import socket
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_the_server_finishes_its_requests_and_logs_no_text():
    command = [sys.executable, "-m", "vetner", "serve", "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as server:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1])
            slow, other = (http.client.HTTPConnection("127.0.0.1", port, timeout=60) for _ in range(2))
            body = json.dumps({"texts": ["病牛发热。" * 3000]}).encode()
            slow.request("POST", "/v1/extract", body[:10], {"content-length": str(len(body))})
            other.request("GET", "/v1/info?text=private")
            assert other.getresponse().read()
            server.terminate()
            assert not other.sock.recv(1)  # an idle connection is closed once the shutdown has begun
            slow.send(body[10:])
            assert json.load(slow.getresponse())["documents"][0]["entities"][-1]["start"] > 14_990
            assert server.communicate(timeout=60)[0] == ""
        finally:
            server.kill()


def test_mistakes_are_refused_before_serving(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("VETNER_API_KEY", "")
    with pytest.raises(SystemExit, match="no API key"):
        cli("serve", "--host", "0.0.0.0")
    with pytest.raises(SystemExit, match="no graph here"):
        cli("serve", "--port", 0, "--graph", tmp_path / "none.db")
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="another --port"):
        cli("serve", "--port", taken.getsockname()[1])
