"""Serves a site from memory, for a learner whose browser cannot open this machine's files."""

import mimetypes
import secrets
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from flask import Flask, Response, abort
from waitress import create_server
from waitress.server import BaseWSGIServer


@dataclass(frozen=True)
class ServedSite:
    address: str  # A page's address within the site follows this.
    server: BaseWSGIServer


@contextmanager
def serving(files: Mapping[str, bytes], listener: socket.socket) -> Iterator[ServedSite]:
    """The address has a secret part, since the site lists the programs as the learner has them."""
    secret = secrets.token_hex(5)
    app = Flask(__name__, static_folder=None)

    @app.get(f"/{secret}/<path:name>")
    def page(name: str) -> Response:
        if name not in files:
            abort(404)
        return Response(files[name], mimetype=mimetypes.guess_type(name)[0] or "text/plain")

    host, port = listener.getsockname()[:2]
    server = create_server(app, sockets=[listener], threads=8)
    try:
        name = f"[{host}]" if ":" in host else host
        yield ServedSite(f"http://{name}:{port}/{secret}/", server)
    finally:
        server.close()
