"""The bodies of requests and answers, and their part of the OpenAPI document."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from vetner.document import Entity, Source
from vetner.errors import VetnerError
from vetner.server.limits import Limits


class Texts(msgspec.Struct, forbid_unknown_fields=True):
    texts: Annotated[list[str], msgspec.Meta(examples=[["病牛瘤胃鼓气，未见腹泻。"]])]
    relations: bool = False


class Case(msgspec.Struct, forbid_unknown_fields=True):
    text: Annotated[str, msgspec.Meta(examples=["病牛左腹膨大，不反刍"])]
    limit: Annotated[int, msgspec.Meta(ge=1, le=100)] = 5


def parse[T](body: bytes, shape: type[T]) -> T:
    """Stops at the first fault, where FastAPI's own validation would list millions."""
    try:
        return msgspec.convert(json.loads(body), shape)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        example = {
            name: field["examples"][0] for name, field in _schema(shape)["properties"].items() if "examples" in field
        }
        raise VetnerError(
            f"The body is not as expected ({str(error)[:200]}). "
            f"Send JSON in UTF-8, like {json.dumps(example, ensure_ascii=False)}."
        ) from None


def documented(shape: type) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": _schema(shape)}}}}


def _schema(shape: type) -> dict[str, Any]:
    return msgspec.json.schema(shape)["$defs"][shape.__name__]


@dataclass
class Relation:
    head: str
    relation: str
    tail: str
    head_index: int
    tail_index: int


@dataclass
class Document:
    """A line of the native format. A record of a table also has its other cells."""

    id: Any
    text: str
    entities: list[Entity]
    relations: list[Relation]
    source: Source | None = None


@dataclass
class Documents:
    documents: list[Document]


@dataclass
class FileDocuments(Documents):
    notes: list[str]


@dataclass
class LabelInfo:
    name: str
    chinese: str
    colour: int


@dataclass
class Info:
    version: str
    labels: list[LabelInfo]
    relations: dict[str, str]
    graph: bool
    limits: Limits


@dataclass
class Refusal:
    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body or the Host header is malformed",
        401: "The key is missing or wrong",
        403: "The request came from another site or computer",
        408: "The body stopped arriving",
        413: "The request is over a limit",
        422: "The request or its file cannot be read, or there is no such node",
        429: "The queue is full",
    }.items()
}
