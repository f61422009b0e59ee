"""The hub's one open port, which hands each connection to JupyterHub or to a seat's server.

It reads the head of a request to choose the server, and then only copies bytes. So a websocket
or a download of any size passes unchanged, and so does a close from either side.
"""

import asyncio
from asyncio import StreamReader, StreamWriter
from contextlib import closing, suppress
from typing import Any
from urllib.parse import urlsplit

from jupyterhub.proxy import Proxy

CHUNK_BYTES = 65_536
HEAD_SECONDS = 60  # A browser opens spare connections, and may never use them.
NO_ANSWER = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"Your seat does not answer. Wait half a minute, and load this page again.\n"
)


class RelayProxy(Proxy):  # type: ignore[misc]
    """JupyterHub runs this in its own process, and tells it where each seat's server listens."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.routes: dict[str, dict[str, Any]] = {}
        self.relays: set[asyncio.Task[None]] = set()  # asyncio itself does not keep a task alive.

    async def start(self) -> None:
        address = urlsplit(self.public_url)
        self.server = await asyncio.start_server(
            self._accept, address.hostname, address.port, backlog=1024
        )

    def stop(self) -> None:
        self.server.close()

    async def add_route(self, routespec: str, target: str, data: dict[str, Any]) -> None:
        self.routes[routespec] = {"routespec": routespec, "target": target, "data": data}

    async def delete_route(self, routespec: str) -> None:
        self.routes.pop(routespec, None)

    async def get_all_routes(self) -> dict[str, dict[str, Any]]:
        return dict(self.routes)

    def _accept(self, from_browser: StreamReader, to_browser: StreamWriter) -> None:
        relay = asyncio.create_task(self._relay(from_browser, to_browser))
        self.relays.add(relay)
        relay.add_done_callback(self.relays.discard)

    async def _relay(self, from_browser: StreamReader, to_browser: StreamWriter) -> None:
        with closing(to_browser), suppress(OSError, EOFError, asyncio.LimitOverrunError):
            head = await asyncio.wait_for(from_browser.readuntil(b"\r\n\r\n"), HEAD_SECONDS)
            try:
                from_server, to_server = await self._connect(head)
            except (OSError, LookupError):
                to_browser.write(NO_ANSWER)
                return
            to_server.write(_for_one_request(head))
            await asyncio.gather(_copy(from_browser, to_server), _copy(from_server, to_browser))

    async def _connect(self, head: bytes) -> tuple[StreamReader, StreamWriter]:
        """Open a connection to the server whose route matches the most of the request's path."""
        path = head.decode("latin-1").split(" ")[1].partition("?")[0] + "/"
        route = max(filter(path.startswith, self.routes), key=len, default="/")
        target = urlsplit(self.routes[route]["target"])
        return await asyncio.open_connection(target.hostname, target.port)


def _for_one_request(head: bytes) -> bytes:
    """Ask the server to close after its reply, since the next request may be for another server."""
    lines = head.removesuffix(b"\r\n\r\n").split(b"\r\n")
    if any(line.lower().startswith(b"upgrade: websocket") for line in lines):
        return head
    kept = [line for line in lines if not line.lower().startswith(b"connection:")]
    return b"\r\n".join([*kept, b"Connection: close", b"", b""])


async def _copy(source: StreamReader, destination: StreamWriter) -> None:
    """Copy until the source ends, and no faster than the destination reads. Then close that."""
    with closing(destination), suppress(OSError):
        while chunk := await source.read(CHUNK_BYTES):
            destination.write(chunk)
            await destination.drain()
