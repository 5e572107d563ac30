"""`vetner graph`."""

import json
import logging
import sys
from contextlib import ExitStack, closing
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import vetner
from vetner.cli.common import ColumnOption, ModelOption, SheetOption, TermsOption, ThreadsOption
from vetner.cli.inputs import STDIN
from vetner.cli.progress import Progress
from vetner.cli.workers import extract_all
from vetner.errors import VetnerError
from vetner.formats import ReadOptions, read_stream

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from vetner.extraction import Extractor
    from vetner.graph import Graph

log = logging.getLogger(__name__)
app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Build and look up a knowledge graph.")

_DEFAULT = Path("graph.db")
GraphOption = Annotated[Path, typer.Option(metavar="FILE", help="The graph's file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def build(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Files or folders, as for `vetner extract`.")
    ] = None,
    graph: Annotated[
        Path, typer.Option("--graph", "--output", metavar="FILE", help="The graph's file, to make or add to.")
    ] = _DEFAULT,
    text: Annotated[list[str] | None, typer.Option(help="A text to read. May be repeated.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="A name for --text, or for - as PATH.")] = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Add the relations in files to a graph. A file that is there already is replaced."""
    files = [path for path in paths or () if path != STDIN]
    has_stdin = STDIN in (paths or ())
    if not paths and not text:
        raise VetnerError("There is nothing to read. Give files or folders to add to the graph.")
    if bool(text or has_stdin) != bool(source):
        raise VetnerError(
            "--source NAME names what --text or standard input adds, and only that. Give both or neither."
        )
    options = ReadOptions(column or (), sheet or (), threads)
    added = []
    with ExitStack() as stack:
        progress = stack.enter_context(Progress(len(files), shown=True))

        def pipe(documents: Iterable[vetner.Document]) -> Iterator[vetner.Document]:
            load_options = {"model": model, "terms": terms, "relations": True}
            return stack.enter_context(closing(extract_all(documents, load_options, threads, progress.advance)))

        if source:
            documents = read_stream(sys.stdin.buffer, "stdin", options) if has_stdin else ()
            texts = chain(map(vetner.Document, text or ()), documents)
            added.append(_opened(graph).add_extracted(source, pipe(texts)))
        if files:
            added += _opened(graph).add_files(*files, options=options, pipe=pipe)
    evidence, empty = sum(each.evidence for each in added), sum(not each.evidence for each in added)
    log.info("Added to %s: %s sources, %s pieces of evidence.", graph, f"{len(added):,}", f"{evidence:,}")
    if empty:
        log.warning("%d of the sources state nothing about a named disease. `vetner graph sources` shows which.", empty)


@app.command()
def sources(graph: GraphOption = _DEFAULT, as_json: JsonOption = False) -> None:
    """List the graph's sources."""
    found = _opened(graph).sources()
    if as_json:
        _print_json([*map(asdict, found)])
    else:
        from vetner.cli.graph_display import show_sources

        show_sources(found)


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="A file's path, or a source's name.")],
    graph: GraphOption = _DEFAULT,
) -> None:
    """Remove sources, and what only they supported."""
    for name in names:
        _opened(graph).remove(name)
        log.info("Removed %s.", name)


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="Any name of a disease, sign, medicine or other node.")],
    graph: GraphOption = _DEFAULT,
    limit: Annotated[int, typer.Option(min=0, help="How many edges of each relation; 0 is all.")] = 10,
    evidence: Annotated[bool, typer.Option("--evidence", help="Quote all the evidence, not only the best.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show what the sources say of a name."""
    opened = _opened(graph)
    if not (entries := opened.show(name, limit or None)):
        near = "、".join(dict.fromkeys(node.name for node in opened.search(name, 10)))
        raise VetnerError(f"{graph} has nothing named {name!r}. Try {near or 'a part of the name'}.")
    quotes = {edge.id: opened.evidence(edge.id) for entry in entries for edge in entry.edges if evidence}
    if as_json:
        records = [*map(asdict, entries)]
        for edge in (edge for record in records for edge in record["edges"] if evidence):
            edge["quotes"] = [*map(asdict, quotes[edge["id"]])]
        _print_json(records)
    else:
        from vetner.cli.graph_display import show_entries

        show_entries(entries, quotes)


@app.command()
def match(
    text: Annotated[str, typer.Option(help="The species and the signs, such as 病牛左腹膨大，不反刍.")],
    graph: GraphOption = _DEFAULT,
    limit: Annotated[int, typer.Option(min=1, help="How many diseases to list.")] = 5,
    model: ModelOption = None,
    terms: TermsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the graph's diseases by the signs described. This is a look-up, not a diagnosis."""
    matches = _opened(graph, vetner.load(model, terms=terms, threads=1)).match(text, limit)
    if as_json:
        _print_json(asdict(matches))
    else:
        from vetner.cli.graph_display import show_matches

        show_matches(matches)


@app.command()
def export(
    output: Annotated[Path, typer.Option(metavar="PATH", help="A .graphml file, or a folder for Neo4j's CSV files.")],
    graph: GraphOption = _DEFAULT,
    form: Annotated[
        Literal["graphml", "neo4j"] | None,
        typer.Option("--format", case_sensitive=False, help="Default: by --output's name."),
    ] = None,
) -> None:
    """Write the graph as GraphML, or as CSV for neo4j-admin."""
    _opened(graph).export(output, form)
    log.info("Wrote %s.", output)


def _opened(path: Path, extractor: Extractor | None = None) -> Graph:
    from vetner.graph import Graph

    return Graph(path, extractor)


def _print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
