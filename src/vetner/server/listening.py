"""Opening the port, and running until the process is told to stop."""

import logging
import socket
import sys

import uvicorn
from starlette.types import ASGIApp

from vetner.errors import VetnerError
from vetner.server.guard import is_loopback

log = logging.getLogger(__name__)


def listen(host: str, port: int, has_key: bool) -> socket.socket:
    if not has_key and not is_loopback(host):
        raise VetnerError(
            f"--host {host} would let other computers in, and there is no API key. "
            "Set VETNER_API_KEY to a long random string, or leave --host out."
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise VetnerError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Give another --port or --host."
        ) from None
    # Connections inherit it. Without it, the body of each answer waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def run(app: ASGIApp, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    # A small request takes the interpreter's lock hundreds of times, and would wait 5 ms each time behind a large one.
    sys.setswitchinterval(0.0005)
    # An access log would hold what users search for.
    config = uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False, ws="none")
    log.info("Open http://%s:%d/ in a browser. Ctrl+C stops the server.", f"[{host}]" if ":" in host else host, port)
    uvicorn.Server(config).run([listener])
