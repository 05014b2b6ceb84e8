"""ASGI middleware that serves nothing, by HTTP or websocket, to a visitor without the token.

A browser brings the token once, in the address, and gets a cookie. A proxy brings it in a header.
"""

import hashlib
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fleetgauge.app.serving.visitors import VISITOR_HEADER, Visitor

_COOKIE_LASTS_S = 30 * 86400
_REFUSAL = (
    "This needs its token. Open the address that fleetgauge printed when it started, which ends "
    "in ?token=...\n\nA proxy sends the token as `Authorization: Bearer TOKEN`. "
    "`fleetgauge dashboard --print-token` prints it.\n"
)


@dataclass
class TokenGate:
    app: ASGIApp
    token: str = field(repr=False)
    port: int
    public_host: str | None = None
    """The proxy's host name, if there is a proxy."""
    user_header: str | None = None
    """Where the proxy names the user. No header is believed unless the operator names it."""

    def __post_init__(self) -> None:
        # Browsers send a cookie to every port of a host. So each server has its own, which is not
        # the token, and is worthless to whoever takes the port after this process has ended.
        server = hashlib.sha256(f"{self.port} {self.token}".encode()).hexdigest()[:12]
        self._cookie_name, self._cookie = f"fleetgauge-{server}", secrets.token_hex(24)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        visitor, is_http = self._visitor(request), request.scope["type"] == "http"
        if is_http and "token" in request.query_params:
            is_right = _same(request.query_params["token"], self.token)
            if is_right or visitor:
                return self._without_token(request, give_cookie=is_right)
        if visitor is None:
            return PlainTextResponse(_REFUSAL, 403) if is_http else WebSocketClose(1008)
        MutableHeaders(scope=request.scope)[VISITOR_HEADER] = visitor.as_header()
        return self.app

    def _visitor(self, request: HTTPConnection) -> Visitor | None:
        if _same(request.headers.get("authorization", ""), f"Bearer {self.token}"):
            names = request.headers.getlist(self.user_header) if self.user_header else []
            # With two, the proxy has added its own to one that the visitor made up.
            name = names[0].encode("latin-1").decode(errors="replace") if len(names) == 1 else ""
            return Visitor(name=name.strip())
        has_cookie = _same(request.cookies.get(self._cookie_name, ""), self._cookie)
        if has_cookie and self._is_from_our_page(request):
            return Visitor(names_self=not (self.public_host or self.user_header))
        return None

    def _is_from_our_page(self, request: HTTPConnection) -> bool:
        """A page from another port of this host could otherwise use the browser's cookie."""
        if "origin" not in request.headers:
            return True
        origin = urlsplit(request.headers["origin"])
        is_public = self.public_host is not None and origin.hostname == self.public_host
        return is_public or origin.netloc == request.headers.get("host")

    def _without_token(self, request: HTTPConnection, *, give_cookie: bool) -> Response:
        """The same view at an address that is safe to bookmark or send on."""
        query = urlencode(
            [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        )
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        if give_cookie:
            response.set_cookie(
                self._cookie_name,
                self._cookie,
                max_age=_COOKIE_LASTS_S,
                secure=request.scope["scheme"] == "https",
                httponly=True,
            )
        return response


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
