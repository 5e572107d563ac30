"""The command line. Only the command that is asked for is imported, and it imports what it needs as it runs."""

import io
import logging
import sys
from importlib import import_module
from typing import Annotated

import typer

from vetner import __version__
from vetner.errors import VetnerError

# Each is a module here, with a function of its own name or a group of commands in `app`.
_COMMANDS = ("extract", "train", "evaluate", "experiment", "lexicon", "corpus", "graph", "serve")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vetner {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find diseases, symptoms, medicines and more in Chinese text on livestock disease."""


def _app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        module = import_module(f"{__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


class _Messages(logging.Handler):
    """Writes to standard error as it is at that moment, since a progress bar takes it over."""

    def emit(self, record: logging.LogRecord) -> None:
        print("Warning: " * (record.levelno >= logging.WARNING) + record.getMessage(), file=sys.stderr, flush=True)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe has the locale's encoding, which may lack a character
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("vetner")
    log.handlers, log.propagate = [_Messages()], False
    log.setLevel(logging.INFO)
    try:
        _app(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="vetner")
    except VetnerError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check the path, its permissions and the free space, and close any program using it.")
