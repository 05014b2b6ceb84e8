"""Serves a few files from memory, on loopback, to a browser that may fetch nothing else."""

import socket
from collections.abc import Mapping

import uvicorn
from starlette.applications import Starlette
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from fleetgauge.app.dashboard.server import LOOPBACK
from fleetgauge.app.serving.token_gate import TokenGate

# A description may hold an image from anywhere, and a later dbt may add a font or a tracker.
_ONLY_FROM_HERE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


def serve_docs(site: Mapping[str, bytes], listening: socket.socket, token: str) -> None:
    def send(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in site:
            return Response(status_code=404)
        kind = "text/html" if name.endswith(".html") else "application/json"
        return Response(site[name], 200, {"Content-Security-Policy": _ONLY_FROM_HERE}, kind)

    files = Starlette(routes=[Route("/{name:path}", send)])
    gated = TokenGate(files, token, listening.getsockname()[1])
    # Another site's page could otherwise reach it through a name that resolves to loopback.
    app = TrustedHostMiddleware(gated, [LOOPBACK, "localhost"])
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listening])
