"""A learner's requests to a class server."""

import http.client
import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from typing import IO, Any

from pilab.base.errors import PilabError, UsageError
from pilab.base.records import MAX_RECORD_BYTES
from pilab.base.text import printable

SECONDS = 5
PIECE_BYTES = 1_000_000
SECRET_HEADER = "X-Pilab-Learner"

_JOIN_ADDRESS = re.compile(r"(?i)http://([\w.-]+(?::\d{1,5})?|\[[\da-f:]+\]:\d{1,5})/join/(\w+)/?")


class Unreachable(PilabError):
    """The server did not answer, or is busy. Trying again soon may work."""


def is_address(place: str) -> bool:
    return "://" in place or "/join/" in place


def ask(
    address: str, secret: str, action: str, sent: object = None, *, seconds: float = SECONDS
) -> dict[str, Any]:
    """GET the action under the join address, or POST what is sent. No proxy is used."""
    with _response(address, secret, action, sent, seconds) as response:
        return _fields_of(response, address)


def download(address: str, action: str, file: IO[bytes], *, seconds: float, max_bytes: int) -> None:
    """GET the action, and write the reply to the file a piece at a time."""
    with _response(address, "", action, None, seconds) as response:
        if response.length is None or response.length > max_bytes:
            raise PilabError(
                f"The class server's download is over {max_bytes // 10**6} MB, or of no set size.",
                "Tell your instructor.",
            )
        while response.length:
            with _reaching(address):
                if not (piece := response.read(PIECE_BYTES)):
                    raise http.client.HTTPException("its reply was cut short")
            file.write(piece)


@contextmanager
def _response(
    address: str, secret: str, action: str, sent: object, seconds: float
) -> Iterator[http.client.HTTPResponse]:
    """The server's reply, still to be read. A refusal is raised as an error."""
    host, code = _host_and_code(address)
    body = None if sent is None else json.dumps(sent)
    headers = {SECRET_HEADER: secret, "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(host, timeout=seconds)) as connection:
        with _reaching(address):
            connection.request("POST" if body else "GET", f"/join/{code}/{action}", body, headers)
            response = connection.getresponse()
        with response:
            if response.status != HTTPStatus.OK:
                refusal = _fields_of(response, address)
                is_busy = response.status == HTTPStatus.TOO_MANY_REQUESTS
                kind = Unreachable if is_busy else PilabError
                raise kind(*(printable(str(refusal.get(part, ""))) for part in ("cause", "fix")))
            yield response


def _fields_of(response: http.client.HTTPResponse, address: str) -> dict[str, Any]:
    fields = None
    if response.getheader("Content-Type") == "application/json":
        with _reaching(address):
            fields = json.loads(response.read(MAX_RECORD_BYTES))
    if not isinstance(fields, dict):
        host, _ = _host_and_code(address)
        raise PilabError(f"{host} is not a pilab class server.", "Check the address and port.")
    return fields


@contextmanager
def _reaching(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, OverflowError, ValueError, http.client.HTTPException) as error:
        host, _ = _host_and_code(address)
        raise Unreachable(
            f"The class server at {host} does not answer ({error}).",
            "Check the address, and that you are on the same network as your instructor.",
        ) from error


def _host_and_code(address: str) -> tuple[str, str]:
    if not (parts := _JOIN_ADDRESS.fullmatch(address)):
        raise UsageError(
            f"{address} is not a whole join address.",
            "Copy it from your instructor's screen: it looks like http://HOST:PORT/join/CODE.",
        )
    return parts[1], parts[2]
