"""Extraction on a Dask cluster. This process reads and writes, and sends the model, so workers need no shared disk."""

import io
import logging
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import cast

import msgspec
from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker, wait

import vetner
from vetner import results
from vetner.cli.inputs import Inputs
from vetner.cli.shards import Shards
from vetner.cli.workers import extract_here, in_groups
from vetner.errors import VetnerError
from vetner.extraction import Extractor
from vetner.formats import jsonl
from vetner.runtime.folder import MANIFEST, NETWORK, VOCABULARY, model_folder

log = logging.getLogger(__name__)

_BATCHES_A_SHARD = 5
_SHARDS_A_THREAD = 2  # under way at once, which bounds this process's memory
_CONNECT_SECONDS = 10
_LOADING = Lock()


class Model(WorkerPlugin):
    """A model's files. The scheduler hands them to each worker, also to one that joins later."""

    def __init__(self, model: Path | None, terms: Path | None, relations: bool) -> None:
        vetner.load(model, terms=terms, relations=relations, threads=1)  # so that a mistake is told with its real path
        self.options = {"relations": relations}
        self._version = vetner.__version__
        self._files = {name: (model_folder(model) / name).read_bytes() for name in (MANIFEST, VOCABULARY, NETWORK)}
        self._terms = ""
        if terms:
            self._terms = f"terms{terms.suffix}"
            self._files[self._terms] = terms.read_bytes()
        self.digest = sha256(msgspec.msgpack.encode([self._version, self.options, self._files])).digest()
        self._extractor: Extractor | None = None

    def extractor(self) -> Extractor:
        if self._version != vetner.__version__:
            raise VetnerError(f"A worker has vetner {vetner.__version__}. Install {self._version} on all of them.")
        with _LOADING:
            if self._extractor is None:
                with TemporaryDirectory() as folder:
                    for name, content in self._files.items():
                        Path(folder, name).write_bytes(content)
                    terms = Path(folder, self._terms) if self._terms else None
                    self._extractor = vetner.load(folder, terms=terms, threads=1, relations=self.options["relations"])
                get_worker().log_event("vetner", "loaded the model")
            return self._extractor


def extract_shard(plugin: str, documents: bytes) -> bytes:
    """Runs on a worker."""
    model, stream = cast(Model, get_worker().plugins[plugin]), io.BytesIO()
    results.write(extract_here(pickle.loads(documents), model.options, model.extractor()), stream, "jsonl")
    return stream.getvalue()


def extract_on_cluster(address: str, inputs: Inputs, model: Model, shards: Shards) -> None:
    # A rerun takes the place of the plugin that a killed run has left.
    plugin = f"vetner-{sha256(model.digest + bytes(shards.folder.resolve())).hexdigest()[:16]}"
    running: dict[Future[bytes], tuple[Path, int]] = {}
    number = kept = 0

    def collect(leaving: int) -> None:
        while len(running) > leaving:
            for future in wait(list(running), return_when="FIRST_COMPLETED").done:
                path, characters = running.pop(future)
                shards.write(path, _result(future))
                future.release()
                inputs.progress.advance(characters)

    with _connected(address, model, plugin) as client:
        for number, documents in enumerate(in_groups(inputs, model.options, _BATCHES_A_SHARD), 1):
            digest = sha256(model.digest + "\n".join(map(jsonl.write, documents)).encode()).hexdigest()
            if path := shards.missing(number, digest):
                future = client.submit(extract_shard, plugin, pickle.dumps(documents), pure=False)
                running[future] = path, sum(len(document.text) for document in documents)
                collect(leaving=_SHARDS_A_THREAD * sum(client.nthreads().values()) or 1)
            else:
                kept += 1
        collect(leaving=0)
    shards.finish(complete=not inputs.failed)
    message = "The results of %s records are in %s. Shards: %d, of which %d were there already."
    log.info(message, f"{inputs.count:,}", shards.folder, number, kept)
    inputs.check()


def _result(future: Future[bytes]) -> bytes:
    try:
        return future.result()
    except KilledWorker:
        raise VetnerError(
            "Several workers died on the same shard. Check their logs, their memory and that they have vetner, "
            "and run this command again to resume."
        ) from None


@contextmanager
def _connected(address: str, model: Model, plugin: str) -> Iterator[Client]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise VetnerError(
            f"No scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    with client:
        try:
            client.register_plugin(model, name=plugin)
            if not client.nthreads():
                log.info("Waiting for a worker. Start one with: dask worker %s", address)
            yield client
        except VetnerError:
            raise
        except Exception as error:  # Dask passes on whatever was raised on another machine
            raise VetnerError(
                f"The run stopped ({type(error).__name__}: {error}). Check the disk, and that the scheduler and its "
                "workers are up and have vetner. Then run this command again to resume."
            ) from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(plugin)
