"""Keeps other sites away from the server.

Any site that the user visits can send requests to 127.0.0.1. Its Origin gives it away, and so does
its Host if it points its own name at that address.
"""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK = "127.0.0.1"
_DEFAULT_HTTP_PORT = 80  # browsers leave it out of Host and Origin


class OwnPageOnly:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        suffix = "" if port == _DEFAULT_HTTP_PORT else f":{port}"
        self._hosts = {LOOPBACK + suffix, "localhost" + suffix}
        self._origins = {f"http://{host}" for host in self._hosts}
        sockets = " ".join(f"ws://{host}" for host in sorted(self._hosts))
        self._response_headers = {
            "Content-Security-Policy": (
                f"default-src 'self'; connect-src {sockets}; frame-ancestors 'none'"
            ),
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",  # another version may serve this port tomorrow
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._response_headers)
            await send(message)

        if self._allows(Headers(scope=scope)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            refusal = PlainTextResponse("Open the address that the command printed.", 403)
            await refusal(scope, receive, send)

    def _allows(self, headers: Headers) -> bool:
        origins = set(headers.getlist("origin"))
        return headers.get("host") in self._hosts and origins <= self._origins
