"""The application: its routes, its errors and the guard around them."""

from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.params import Depends
from fastapi.security import HTTPBearer

import vetner
from vetner.errors import TooLarge, VetnerError
from vetner.extraction import Extractor
from vetner.graph import Graph
from vetner.labels import RELATION_NAMES, STANDARD_LABELS
from vetner.results.counts import label_rank
from vetner.server import extracting, lookups
from vetner.server.guard import Guard, refusal
from vetner.server.limits import Limits
from vetner.server.schemas import REFUSALS, Info, LabelInfo

# Spelt out, since Windows takes them from its registry, where .js is often text/plain.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_DEFAULTS = Limits()


def create_app(
    extractor: Extractor, graph: Graph | None = None, *, key: str | None = None, limits: Limits = _DEFAULTS
) -> FastAPI:
    """An ASGI application. Without a `key`, it answers only this computer."""
    if key and not (key.isascii() and key.isprintable() and " " not in key):
        raise VetnerError("The API key cannot be sent in a header. Use only ASCII letters, digits and punctuation.")
    app = FastAPI(
        title="vetner",
        summary=vetner.__doc__,
        version=vetner.__version__,
        # The two documentation pages would load their scripts from the internet, and telemetry would quote users.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "logs": False},
        exception_handlers={VetnerError: _mistake, RequestValidationError: _invalid},
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, key=key, limits=limits)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers whenever the model is loaded, however busy the server is. It needs no key."""
        return {"status": "ok"}

    # The guard checks the key, before it reads a body. This only puts it in the OpenAPI document.
    security = [Depends(HTTPBearer(auto_error=False))] if key else []
    api = APIRouter(prefix="/v1", dependencies=security, responses=REFUSALS)

    @api.get("/info")
    async def info() -> Info:
        """What this server offers."""
        labels = sorted(map(_label, extractor.labels), key=lambda label: label.colour)
        return Info(vetner.__version__, labels, RELATION_NAMES, graph is not None, limits)

    api.include_router(extracting.routes(extractor, limits))
    if graph:
        api.include_router(lookups.routes(graph))
    app.include_router(api)

    for file in [*files("vetner.server").joinpath("page").iterdir(), files("vetner.results") / "marks.css"]:
        if media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix):
            path = "/" if file.name == "index.html" else f"/page/{file.name}"
            app.add_route(path, _constant(file.read_bytes(), media_type), include_in_schema=False)
    return app


def _label(name: str) -> LabelInfo:
    chinese = STANDARD_LABELS[name].chinese if name in STANDARD_LABELS else name
    return LabelInfo(name, chinese, label_rank(chinese))


def _constant(content: bytes, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def answer(_: Request) -> Response:
        return Response(content, media_type=media_type)

    return answer


async def _mistake(_: Request, error: VetnerError) -> Response:
    return refusal(413 if isinstance(error, TooLarge) else 422, str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    return refusal(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}. See /openapi.json.")
