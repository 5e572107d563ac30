import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client, LocalCluster

from vetner import Document
from vetner.cli import cluster, workers
from vetner.cli.shards import Shards

SIGNS = ["发热", "未见腹泻", "咳嗽", "", "怪叫"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A client of a real scheduler, and its two worker processes, which cannot see the tests' relative paths."""
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(**options) as scheduler, Client(scheduler) as client, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        processes, folder = {}, tmp_path_factory.mktemp("workers")
        for name in "ab":
            processes[name] = stack.enter_context(subprocess.Popen([*command, "--name", name], cwd=folder))
            stack.callback(processes[name].kill)
        client.wait_for_workers(2, timeout=120)
        yield client, processes


@pytest.fixture
def run(cli, dask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cluster, "_BATCHES_A_SHARD", 1)
    (tmp_path / "in").mkdir()
    (tmp_path / "terms.csv").write_text("怪叫,symptom\n", "gbk")
    return lambda *options: cli("extract", "in", "--cluster", dask[0].scheduler.address, "--output", "out", *options)


def write_records(path, count):
    path.write_text("".join(json.dumps({"text": SIGNS[n % 5], "n": n}) + "\n" for n in range(count)))


def shards(folder):
    return sorted((folder / "out").glob("*.jsonl"))


def joined(folder):
    return "".join(shard.read_text("utf-8") for shard in shards(folder)).splitlines()


def test_a_rerun_does_only_what_is_missing_or_changed(run, cli, tmp_path):
    write_records(tmp_path / "in/a.jsonl", 4010)
    run()
    whole, (first, *_, last) = joined(tmp_path), shards(tmp_path)
    written = first.stat().st_mtime_ns
    last.unlink()
    run()
    assert (joined(tmp_path), first.stat().st_mtime_ns) == (whole, written)

    write_records(tmp_path / "in/a.jsonl", 2005)
    (tmp_path / "in/b.doc").touch()
    with pytest.raises(SystemExit, match="1 of 2 files"):
        run()
    assert (joined(tmp_path), first.stat().st_mtime_ns) == (whole[:2005], written)
    assert not (tmp_path / "out/.complete").exists()

    (tmp_path / "in/b.doc").unlink()
    (tmp_path / "in/b.txt").write_text("猪丹毒的症状是怪叫。", "utf-8")
    options = "--terms", "terms.csv", "--relations"
    run(*options)
    assert joined(tmp_path) == cli("extract", "in", "--threads", 1, *options).splitlines()
    assert json.loads(joined(tmp_path)[-1])["relations"][0]["tail"] == "怪叫"


def test_killing_a_worker_loses_and_repeats_nothing(run, cli, dask, tmp_path, monkeypatch):
    client, processes = dask
    write_records(tmp_path / "in/a.jsonl", 16_000)
    loads, write = len(client.get_events("vetner")), Shards.write

    def write_and_kill(self, path, content):
        write(self, path, content)
        if len(shards(tmp_path)) == 2:
            running, held = client.processing(), client.has_what()
            busiest = max(running, key=lambda worker: len(running[worker]) + len(held[worker]))
            assert running[busiest] or held[busiest]
            processes[client.scheduler_info(-1)["workers"][busiest]["name"]].kill()

    monkeypatch.setattr(Shards, "write", write_and_kill)
    run()
    assert len(client.nthreads()) == 1
    assert joined(tmp_path) == cli("extract", "in", "--threads", 1).splitlines()
    assert (len(shards(tmp_path)), (tmp_path / "out/.complete").exists()) == (8, True)
    assert len(client.get_events("vetner")) - loads in (1, 2)  # a load of the model for each worker


def test_groups_are_cut_where_batches_are(monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_CHARACTERS", 10)
    documents = [Document("发热\n" * (n * 7 % 11), id=n) for n in range(40)]
    groups = list(workers.in_groups(documents, {}, 2))
    assert len(groups) > 2
    assert [batch for group in groups for batch in workers._batched(group, {})] == [*workers._batched(documents, {})]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("a.xlsx", "a folder's name"),
        ("in/out", "among the inputs"),
        (".", "holds an input"),
        ("used", "no shard"),
        ("new", "No scheduler"),
    ],
)
def test_mistakes(cli, tmp_path, monkeypatch, output, message):
    monkeypatch.chdir(tmp_path)
    for folder in "in", "used":
        (tmp_path / folder).mkdir()
        write_records(tmp_path / folder / "a.jsonl", 1)
    with pytest.raises(SystemExit, match=message):
        cli("extract", "in", "--cluster", "nonsense://", "--output", output)
