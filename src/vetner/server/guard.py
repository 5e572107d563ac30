"""What stands between the network and the routes: who may ask, how much, and what is logged."""

import asyncio
import logging
import re
import traceback
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

import msgspec
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vetner.server.limits import Limits

log = logging.getLogger(__name__)

_SMALL_BYTES = 64_000  # such a request is let in however many large ones are waiting
_SILENCE_SECONDS = 30
_LINGER_SECONDS = 5
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]
_ADVICE = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}


def refusal(status: int, detail: str) -> Response:
    content = msgspec.json.encode({"detail": detail.encode(errors="replace").decode()})
    return Response(content, status, _ADVICE.get(status), "application/json")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, key: str | None, limits: Limits) -> None:
        self._app, self._key, self._limits = app, key, limits
        self._queue: dict[object, int] = {}  # each request that was let in, with the size of its body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        headers, ticket = Headers(scope=scope), object()
        is_api = scope["path"].removeprefix(scope.get("root_path", "")).startswith("/v1/")
        try:
            try:
                if not self._key:
                    _check_local(scope, headers, is_api)
                elif is_api:
                    _check_key(headers, self._key)
                body = await self._admit(ticket, headers, receive) if is_api else b""
                await self._app(scope, _replay(body, receive), send_safely)
            finally:
                self._queue.pop(ticket, None)
        except HTTPException as error:
            await _refuse(refusal(error.status_code, error.detail), receive, send_safely)
        except ClientDisconnect:
            pass
        except Exception as error:
            # An exception's message may quote the user's text, so only its type and place are logged.
            log.error("%s in a request:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            await refusal(500, "The server failed. Its log says where.")(scope, receive, send_safely)

    async def _admit(self, ticket: object, headers: Headers, receive: Receive) -> bytes:
        declared = int(headers.get("content-length", 0))
        self._reserve(ticket, declared)
        body, more = bytearray(), True
        while more:
            try:
                async with asyncio.timeout(_SILENCE_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The body stopped arriving. Send the request again.") from None
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > declared:
                self._reserve(ticket, len(body))
        return bytes(body)

    def _reserve(self, ticket: object, size: int) -> None:
        limits = self._limits
        if size > limits.body_bytes:
            raise HTTPException(
                413,
                f"The request is over {limits.body_bytes / 1e6:g} MB, which is the limit. "
                "Send less at a time, use `vetner extract`, or start the server with a higher --max-megabytes.",
            )
        self._queue[ticket] = size
        if len(self._queue) > limits.queue or (size > _SMALL_BYTES and sum(self._queue.values()) > limits.held_bytes):
            raise HTTPException(429, "The server is busy. Try again in a moment.")


def _check_local(scope: Scope, headers: Headers, is_api: bool) -> None:
    """Any site in the user's browser can send requests to loopback, and point a name of its own at it."""
    host = headers.get("host", "")
    is_remote = scope.get("client") and not is_loopback(scope["client"][0])
    if is_remote or not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
        raise HTTPException(403, "With no API key, this server answers only at localhost. Set VETNER_API_KEY.")
    origin = headers.get("origin", f"//{host}").partition("//")[2]
    if is_api and (origin != host or headers.get("sec-fetch-site") in ("cross-site", "same-site")):
        raise HTTPException(403, "This server does not answer the pages of other sites. Call it from a program.")


def _check_key(headers: Headers, key: str) -> None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    given = token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
    if not compare_digest(given.encode(), key.encode()):
        raise HTTPException(401, "The API key is missing or wrong. Send the header Authorization: Bearer KEY.")


def _replay(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replayed() -> Message:
        return unread.pop() if unread else await receive()

    return replayed


async def _refuse(response: Response, receive: Receive, send: Send) -> None:
    """Answer at once, but let the client finish sending: closing now would reset it, and lose the answer."""
    await send({"type": "http.response.start", "status": response.status_code, "headers": response.raw_headers})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while (await asyncio.wait_for(receive(), 0.5)).get("more_body"):
                pass
    await send({"type": "http.response.body"})
