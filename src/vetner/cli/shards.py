"""The folder of a cluster run. A shard's name holds a digest of what it was made from, for reruns."""

import os
import re
from pathlib import Path

from vetner.errors import VetnerError
from vetner.files import atomic

_SHARD = re.compile(r"part-\d{6,}-[0-9a-f]{16}\.jsonl")
_COMPLETE = ".complete"


class Shards:
    def __init__(self, folder: Path, inputs: list[Path]) -> None:
        if any(folder.resolve().is_relative_to(path.resolve()) for path in inputs):
            raise VetnerError(f"{folder} is among the inputs, so its results would be read too. Give another --output.")
        if any(path.resolve().is_relative_to(folder.resolve()) for path in inputs):
            raise VetnerError(f"{folder} holds an input, which could be lost. Give --output a new folder.")
        if folder.is_file():
            raise VetnerError(f"{folder} is a file, and --cluster writes a folder. Give --output a new folder.")
        self.folder = folder
        for file in folder.glob("[!.]*"):
            if not _SHARD.fullmatch(file.name):
                raise VetnerError(f"{folder} holds {file.name}, which is no shard. Give --output a new folder.")
        self._earlier = {_number(file): file for file in folder.glob("part-*")}

    def missing(self, number: int, digest: str) -> Path | None:
        """Where to write this shard, or None if it is there already."""
        path = self.folder / f"part-{number:06}-{digest[:16]}.jsonl"
        if self._earlier.get(number) != path:
            return path
        del self._earlier[number]
        return None

    def write(self, path: Path, content: bytes) -> None:
        """Write a shard, in place of an earlier one of its number."""
        (self.folder / _COMPLETE).unlink(missing_ok=True)
        with atomic(path) as scratch, scratch.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())  # a rerun trusts the name, even after a power cut
            if earlier := self._earlier.pop(_number(path), None):
                earlier.unlink()

    def finish(self, complete: bool) -> None:
        """Remove what is left of a longer or a killed run."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for file in [self.folder / _COMPLETE, *self._earlier.values(), *self.folder.glob(".part-*.partial")]:
            file.unlink(missing_ok=True)
        if complete:
            (self.folder / _COMPLETE).touch()


def _number(shard: Path) -> int:
    return int(shard.name.split("-")[1])
