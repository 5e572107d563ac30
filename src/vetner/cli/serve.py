"""`vetner serve`."""

from pathlib import Path
from typing import Annotated

import typer

import vetner
from vetner.cli.common import ModelOption, TermsOption, ThreadsOption, needs_extra
from vetner.server.limits import Limits


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    model: ModelOption = None,
    terms: TermsOption = None,
    graph: Annotated[Path | None, typer.Option(metavar="FILE", help="A knowledge graph to look things up in.")] = None,
    api_key: Annotated[
        str | None, typer.Option(metavar="KEY", envvar="VETNER_API_KEY", help="The key that clients must send.")
    ] = None,
    threads: ThreadsOption = None,
    max_megabytes: Annotated[int, typer.Option(min=1, help="In one request.")] = Limits.body_bytes // 10**6,
    max_texts: Annotated[int, typer.Option(min=1, help="In one request, or rows in one file.")] = Limits.texts,
    max_characters: Annotated[int, typer.Option(min=1, help="In one request or file.")] = Limits.characters,
    max_queue: Annotated[int, typer.Option(min=1, help="Requests at one time.")] = Limits.queue,
) -> None:
    """Serve the web page and the HTTP API."""
    with needs_extra("serve", "serve"):
        from vetner.server.app import create_app
        from vetner.server.listening import listen, run
    from vetner.graph import Graph

    with listen(host, port, bool(api_key)) as listener:
        extractor = vetner.load(model, terms=terms, threads=threads)
        extractor("病牛发热。")  # loads what is otherwise left to the first request
        if opened := Graph(graph, extractor) if graph else None:
            opened.sources()  # a wrong path is refused now
        limits = Limits(max_megabytes * 10**6, max_texts, max_characters, max_queue)
        run(create_app(extractor, opened, key=api_key, limits=limits), listener)
