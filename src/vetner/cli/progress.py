"""How far a long extraction has come: a line that is rewritten on a terminal, and one now and then in a log."""

import sys
import time
from typing import Any, Self

from vetner.document import Document

_QUIET_SECONDS = 1
_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 15


class Progress:
    def __init__(self, files: int, shown: bool) -> None:
        self._files, self._shown = files, shown
        self._on_terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._due = self._started + (_QUIET_SECONDS if self._on_terminal else _LOG_SECONDS)
        self._characters = 0
        self._place: tuple[int, str | None] = 0, None
        self._live: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def reading(self, file_number: int, document: Document) -> None:
        self._place = file_number, document.origin
        self.advance(0)

    def advance(self, characters: int) -> None:
        self._characters += characters
        if not self._shown or (now := time.monotonic()) < self._due:
            return
        self._due = now + (_REDRAW_SECONDS if self._on_terminal else _LOG_SECONDS)
        number, origin = self._place
        line = f"{now - self._started:.0f} s, {self._characters:,} characters done"
        line += f", file {number} of {self._files}, at {origin}" * bool(number)
        if self._on_terminal:
            self._draw(line)
        else:
            print(line, file=sys.stderr, flush=True)

    def _draw(self, line: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if not self._live:
            self._live = Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
        self._live.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)
