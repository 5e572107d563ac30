"""Reading text in the encodings that users have, and writing files whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from vetner.errors import VetnerError, located

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]  # in order of preference


def decode(data: bytes) -> str:
    # Left to its own choice, the detector reads short GBK files as Big5 or Korean, and short UTF-8 ones as GBK.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise VetnerError("this is not text in UTF-8, GBK, GB18030 or UTF-16. Save it as UTF-8 text.")
    return text.removeprefix("\ufeff")


def read_text(path: Path) -> str:
    with located(path):
        try:
            return decode(path.read_bytes())
        except OSError as error:
            raise VetnerError(f"cannot read it ({error.strerror}). Check the path.") from None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines as an editor numbers them; `str.splitlines` would also break at characters that belong to the data."""
    return enumerate(re.split(r"\r*\n|\r", text), 1)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has finished."""
    if path.exists() and not path.is_file():  # a device or a pipe is written to, never replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
