"""The web application: its open pages, its limits, and how it refuses."""

import errno
import logging
import socket
from dataclasses import dataclass
from http import HTTPStatus

import waitress
from flask import Flask, Response, jsonify, make_response, request, send_from_directory
from werkzeug.exceptions import HTTPException

from pilab.base.errors import PilabError
from pilab.classroom.client import SECRET_HEADER
from pilab.classroom.server.instructor import instructor_routes
from pilab.classroom.server.learners import learner_routes
from pilab.classroom.server.limits import (
    MAX_CONNECTIONS,
    MAX_REQUEST_BYTES,
    REQUESTS_A_MINUTE,
    RateLimit,
)
from pilab.classroom.server.listening import allow_open_files
from pilab.classroom.server.served import ServedClass

FILES_PER_CONNECTION = 3  # They are its socket, the file that it is sent, and a buffer.


@dataclass(frozen=True)
class ClassServer:
    served: ServedClass
    listener: socket.socket

    def run(self) -> None:
        """Serve until Ctrl-C."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A class votes all at once.
        files = allow_open_files(MAX_CONNECTIONS * FILES_PER_CONNECTION)
        waitress.create_server(
            class_app(self.served),
            sockets=[self.listener],
            connection_limit=files // FILES_PER_CONNECTION,
            asyncore_use_poll=True,
            channel_timeout=20,
            cleanup_interval=5,
            max_request_body_size=2 * MAX_REQUEST_BYTES,  # Up to here, the pages explain.
            max_request_header_size=16_000,
        ).run()


def class_app(served: ServedClass) -> Flask:
    app = Flask(__name__, static_url_path="/room")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.register_blueprint(learner_routes(served))
    app.register_blueprint(instructor_routes(served))
    requests = RateLimit(REQUESTS_A_MINUTE, "requests from one address")

    @app.before_request
    def count() -> None:
        requests.count(request.remote_addr or "")

    @app.before_request
    def store_only_in_the_class_folder() -> None:
        if request.method == "POST":
            served.require_folder()

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "no-referrer"  # Addresses hold the code and the key.
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.get("/class")
    def anonymous_view() -> str:
        return served.progress_page(anonymous=True)

    @app.get("/", defaults={"page": ""})
    @app.get("/<path:page>")
    def lessons(page: str) -> Response:
        is_folder = not page or page.endswith("/")
        return send_from_directory(served.site, f"{page}index.html" if is_folder else page)

    def refuse(status: int, cause: str, fix: str = "") -> Response:
        if request.is_json or SECRET_HEADER in request.headers:
            return make_response(jsonify(cause=cause, fix=fix), status)
        return make_response(served.page("refusal.html", cause=cause, fix=fix), status)

    def refuse_for_disk(error: OSError) -> Response:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = "The class server's disk is full, so that was not stored."
            return refuse(HTTPStatus.INSUFFICIENT_STORAGE, cause, "Tell your instructor.")
        cause = f"The class server cannot use its folder: {error.strerror}."
        return refuse(HTTPStatus.INTERNAL_SERVER_ERROR, cause, "Tell your instructor.")

    app.register_error_handler(PilabError, lambda error: refuse(400, error.cause, error.fix))
    app.register_error_handler(HTTPException, lambda error: refuse(error.code, error.description))
    app.register_error_handler(RecursionError, lambda _: refuse(400, "That is no report."))
    app.register_error_handler(OSError, refuse_for_disk)
    return app
