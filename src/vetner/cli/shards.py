"""The folder of a cluster run. A shard's name holds a digest of what it was made from, so a rerun knows what to keep."""

import os
import re
from pathlib import Path

from vetner.errors import VetnerError
from vetner.files import atomic

_SHARD = re.compile(r"part-(\d{6,})-[0-9a-f]{16}\.jsonl")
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
        self._earlier: dict[int, list[Path]] = {}
        for file in folder.glob("[!.]*"):
            if not (match := _SHARD.fullmatch(file.name)):
                raise VetnerError(f"{folder} holds {file.name}, which is no shard. Give --output a new folder.")
            self._earlier.setdefault(int(match[1]), []).append(file)

    def claim(self, number: int, digest: str) -> Path | None:
        """Where to write this shard, in place of any other of its number; or None if it is there already."""
        (self.folder / _COMPLETE).unlink(missing_ok=True)
        path = self.folder / f"part-{number:06}-{digest[:16]}.jsonl"
        for file in self._earlier.pop(number, ()):
            if file != path:
                file.unlink()
        return None if path.exists() else path

    @staticmethod
    def write(path: Path, content: bytes) -> None:
        with atomic(path) as scratch, scratch.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())  # a rerun trusts the name, even after a power cut

    def finish(self, complete: bool) -> None:
        """Remove what is left of a longer or a killed run."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for files in (*self._earlier.values(), [*self.folder.glob(".part-*.partial")]):
            for file in files:
                file.unlink()
        if complete:
            (self.folder / _COMPLETE).touch()
