"""The web application: the page's own files, and one socket for each tab."""

import asyncio
import mimetypes
import traceback
from contextlib import suppress

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketClose, WebSocketDisconnect

from dqn_snake.errors import UserError
from dqn_snake.viewer.guard import OwnPageOnly
from dqn_snake.viewer.reports import Json
from dqn_snake.viewer.requests import parse_request
from dqn_snake.viewer.session import Session, Show
from dqn_snake.viewer.single_file import PAGE

# Windows takes these from its registry, which can be wrong; a browser then refuses the file.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def build_app(show: Show, port: int) -> ASGIApp:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    one_at_a_time = asyncio.Lock()  # the tabs share an agent, which need not be thread-safe

    async def serve_tab(socket: WebSocket) -> None:
        await socket.accept()
        session = Session(show)
        with suppress(WebSocketDisconnect):
            async for message in socket.iter_text():
                async with one_at_a_time:
                    reply = await run_in_threadpool(_reply, session, message)
                await socket.send_json(reply)

    routes = [
        WebSocketRoute("/socket", serve_tab),
        WebSocketRoute("/{other:path}", WebSocketClose()),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    return OwnPageOnly(Starlette(routes=routes), port)


def _reply(session: Session, message: str) -> Json:
    try:
        return {"answer": session.answer(parse_request(message))}
    except (UserError, OSError) as error:
        return {"error": str(error)}
    except Exception as error:  # a fault in the user's own policy must not close the tab's socket
        traceback.print_exc()
        return {"error": f"{type(error).__name__}: {error}"}
