"""Where a run keeps its checkpoint, and how its model takes its place without harm to what is there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vetner.errors import VetnerError
from vetner.files import atomic
from vetner.runtime.folder import FILES, MANIFEST


class Destination:
    """The model folder `output`, and beside it the folder `output.training`, which lasts until the model is written."""

    def __init__(self, output: Path, overwrite: bool) -> None:
        self.output = output.resolve()
        self.overwrite = overwrite
        self.work = self.output.parent / f"{self.output.name}.training"
        self.checkpoint = self.work / "checkpoint.pt"
        self.lessons = self.work / "lessons"
        self._stamp = self.work / "fingerprint"

    def check(self) -> None:
        if not self.output.exists():
            return
        if not self.output.is_dir() or self.output == Path.cwd():
            raise VetnerError(f"{self.output} is a file or the current folder. Give --output a new folder.")
        names = {path.name for path in self.output.iterdir()}
        if foreign := sorted(names.difference(FILES) if MANIFEST in names else names):
            raise VetnerError(
                f"{self.output} holds {foreign[0]}, which is not part of a model. Give --output a new folder."
            )
        if names and not self.overwrite:
            raise VetnerError(f"{self.output} already holds a model. Give another --output, or add --overwrite.")

    def claim(self, fingerprint: str) -> None:
        """Start a run, or take up the unfinished one if it had the same settings and data."""
        if self._stamp.exists() and self._stamp.read_text("utf-8") == fingerprint:
            return
        if self.checkpoint.exists() and not self.overwrite:
            raise VetnerError(
                f"{self.work} holds an unfinished run with other settings or data. "
                "Repeat its command to resume it, or add --overwrite to start afresh."
            )
        if not self._stamp.exists() and any(self.work.glob("[!.]*")):
            raise VetnerError(f"{self.work} is needed for checkpoints, but holds other files. Give another --output.")
        self.checkpoint.unlink(missing_ok=True)
        shutil.rmtree(self.lessons, ignore_errors=True)
        with atomic(self._stamp) as scratch:
            scratch.write_text(fingerprint, "utf-8")

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        """Yield an empty folder, which becomes `output` when the block has finished."""
        staged, replaced = self.work / "model", self.work / "replaced"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        yield staged
        self.check()  # hours may have passed
        if self.output.exists():
            shutil.rmtree(replaced, ignore_errors=True)
            self.output.rename(replaced)
        staged.rename(self.output)
        shutil.rmtree(self.work)
