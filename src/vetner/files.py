"""Reading text in the encodings that users have, and writing files whole or not at all."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from vetner.errors import TooLarge, VetnerError, located

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]  # in order of preference
_NOT_TEXT = "this is not text in UTF-8, GBK, GB18030 or UTF-16. Save it as UTF-8 text."
_SAMPLE_BYTES = 1 << 20


def _encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Left to its own choice, the detector reads short GBK files as Big5 or Korean, and short UTF-8 ones as GBK.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise VetnerError(_NOT_TEXT)
    return match.encoding


def decode(data: bytes) -> str:
    return data.decode(_encoding(data)).removeprefix("\ufeff")


@contextmanager
def as_text(stream: BinaryIO, name: str) -> Iterator[TextIO]:
    """Decode a seekable file bit by bit, as `decode` does all at once. Line breaks are left as they are."""
    while (sample := stream.read(_SAMPLE_BYTES) + stream.readline()) and sample.isascii() and 0 not in sample:
        pass
    with located(name):
        # A line of UTF-16 ends one byte after the one that ends other lines.
        encoding = _encoding(sample + stream.read(0 in sample and len(sample) % 2))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text
    except UnicodeError:
        raise VetnerError(f"{name}: part of {_NOT_TEXT}") from None
    finally:
        if not stream.closed:
            text.detach()


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """Wrap a parser of someone else's file, which may fail in any way at all."""
    try:
        yield
    except VetnerError, MemoryError:
        raise
    except Exception as error:
        raise VetnerError(
            f"this is not {kind}, or it is damaged or has a password ({str(error).rstrip('.')[:200]}). "
            "Open it, and save a copy with no password."
        ) from None


def check_size(size: int, limit: int, measure: str = "is") -> None:
    if size > limit:
        raise TooLarge(
            f"it {measure} {size / 1e6:,.1f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Split it, or save it as CSV or plain text."
        )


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
