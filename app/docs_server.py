"""Serves a few files from memory, on loopback, to a browser that may fetch nothing else."""

from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from fleetgauge.app.dashboard.server import LOOPBACK

# A description may hold an image from anywhere, and a later dbt may add a font or a tracker.
_ONLY_FROM_HERE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


def docs_server(site: Mapping[str, bytes], port: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            # Another site's page could otherwise reach it through a name that resolves to loopback.
            if self.headers.get("Host", "").partition(":")[0] not in (LOOPBACK, "localhost"):
                self.send_error(HTTPStatus.FORBIDDEN)
            elif name not in site:
                self.send_error(HTTPStatus.NOT_FOUND)
            else:
                self._send(name)

        def _send(self, name: str) -> None:
            kind = "text/html" if name.endswith(".html") else "application/json"
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(site[name])))
            self.send_header("Content-Security-Policy", _ONLY_FROM_HERE)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(site[name])

        def log_message(self, *_: object) -> None:
            """Requests are not news."""

    return ThreadingHTTPServer((LOOPBACK, port), Handler)
