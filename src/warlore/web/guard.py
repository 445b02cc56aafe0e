"""Who may talk to the server. Every request and websocket passes through here first."""

import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from warlore.engine.files import MAX_BYTES

MAX_BODY = 3 * MAX_BYTES
"""Room for two files of the largest size, in base64."""

_COOKIE = "warlore"
# Vue compiles its templates in the page, hence the two unsafe sources. No other host is allowed.
_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none';"
    " base-uri 'self'; form-action 'self'"
)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        """`hosts` are the Host headers by which this server is known."""
        self.app, self.hosts, self.token = app, hosts, token

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), (self.token or "").encode())

    def _answer(self, request: HTTPConnection) -> Response | None:
        """The response, for a request that must go no further."""
        headers = request.headers
        host = headers.get("host", "").lower()
        if host not in self.hosts:
            return PlainTextResponse("This server does not answer to that name.", 403)
        elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        embedded = elsewhere and headers.get("sec-fetch-mode") != "navigate"
        if embedded or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Other sites may not use this server.", 403)
        if self.token:
            if self._is_token(request.query_params.get("token")):
                welcome = RedirectResponse(request.url.remove_query_params("token"), 303)
                welcome.set_cookie(_COOKIE, self.token, httponly=True, samesite="lax")
                return welcome
            bearer = headers.get("authorization", "").removeprefix("Bearer ")
            if not self._is_token(request.cookies.get(_COOKIE)) and not self._is_token(bearer):
                return PlainTextResponse("Scan the QR code that warlore printed to get in.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("Say how long the upload is.", 411)
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return PlainTextResponse(f"A file may be at most {MAX_BYTES // 10**6} MB.", 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message.setdefault("headers", [])
                MutableHeaders(scope=message)["content-security-policy"] = _POLICY
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        if answer is None:
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await answer(scope, receive, send)
