"""The command line. Each command imports what it needs when it runs, so that the others start quickly."""

import io
import logging
import sys
from typing import Annotated

import typer

from vetner import __version__
from vetner.cli import corpus, evaluate, experiment, extract, lexicon, train
from vetner.errors import VetnerError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (extract.extract, train.train, evaluate.evaluate, experiment.experiment, lexicon.lexicon):
    app.command()(command)
app.add_typer(corpus.app, name="corpus")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vetner {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find diseases, symptoms, medicines and more in Chinese text on livestock disease."""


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
        match sys.argv[1:] if arguments is None else arguments:
            case ["extract", "--text", text]:  # typer imports pydantic to parse, which would add a quarter to this
                extract.extract(text=[text])
                sys.exit()
        app(arguments, prog_name="vetner")
    except VetnerError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check the path, its permissions and the free space, and close any program using it.")
