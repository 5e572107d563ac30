"""The routes that look things up in a knowledge graph. None of them changes it."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Path, Query, Request

from vetner.graph import Entry, Evidence, Graph, Matches, Node, Source
from vetner.server.schemas import Case, documented, parse

_LARGEST = 2**53  # fits both SQLite and JavaScript

Name = Annotated[str, Query(min_length=1, max_length=200)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Id = Annotated[int, Path(ge=0, le=_LARGEST)]


def routes(graph: Graph) -> APIRouter:
    router = APIRouter(prefix="/graph")

    @router.get("/search")
    def search(text: Name, limit: Limit = 20) -> list[Node]:
        """The nodes with this name or alias, and then those with one that contains it."""
        return graph.search(text, limit)

    @router.get("/show")
    def show(name: Name, limit: Limit = 10) -> list[Entry]:
        """Each node with this name or alias, with up to `limit` edges of each relation."""
        return graph.show(name, limit)

    @router.get("/nodes/{node}")
    def neighbours(node: Id, limit: Limit = 10) -> Entry:
        """A node, with up to `limit` edges of each relation."""
        return graph.neighbours(node, limit)

    @router.get("/edges/{edge}/evidence")
    def evidence(edge: Id, limit: Limit = 20, offset: Annotated[int, Query(ge=0, le=_LARGEST)] = 0) -> list[Evidence]:
        """The sentences that state an edge, best first."""
        return graph.evidence(edge, limit, offset)

    @router.get("/sources")
    def sources() -> list[Source]:
        """What the graph was built from."""
        return graph.sources()

    @router.post("/match", openapi_extra=documented(Case))
    async def match(request: Request) -> Matches:
        """Rank diseases by the signs and species described. This is a look-up, not a diagnosis."""
        case = parse(await request.body(), Case)
        return await to_thread.run_sync(graph.match, case.text.encode(errors="replace").decode(), case.limit)

    return router
