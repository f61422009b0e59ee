"""A real class server on loopback."""

import http.client
import json
import re
import signal
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pilab.base.processes import running
from tests.support.commands import PILAB, eventually


@dataclass
class Served:
    folder: Path
    printed: str
    process: object

    def __post_init__(self):
        self.join = re.search(r"--class (\S+)", self.printed)[1]
        self.instructor = re.search(r"\S+/instructor\S+", self.printed)[0]
        self.address, self.code = self.join.split("/join/")
        self.key = self.instructor.partition("key=")[2]
        self.port = urlsplit(self.address).port

    def request(self, path, body=None, **headers):
        """The status and the text of the reply."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"Content-Type": "application/json", **headers} if body else headers
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("POST" if body else "GET", path, sent, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode("utf-8-sig", "replace")

    def as_learner(self, secret, action, body=None):
        headers = {"X-Pilab-Learner": secret.ljust(16, "-")}
        return self.request(f"/join/{self.code}/{action}", body, **headers)

    def poll(self, secret):
        return json.loads(self.as_learner(secret, "poll")[1])

    def vote(self, secret, question, letter, **fields):
        """Vote in the round that is open."""
        sent = {"round": self.poll(secret)["number"], "question": question, "letter": letter}
        return self.as_learner(secret, "vote", sent | fields)

    def show(self, poll, stage="voting"):
        status, text = self.request(
            f"/instructor/show?key={self.key}", {"poll": poll, "stage": stage}
        )
        assert status == 200, text


@contextmanager
def class_server(folder, *options, port=0, cwd=None, under=()):
    """`under` is a command that starts the server, such as one that sets a limit."""
    with tempfile.NamedTemporaryFile() as log:
        command = [*under, *PILAB, "class", folder, "--serve", "--port", str(port), *options]
        with running(command, stdout=log, stderr=log, cwd=cwd) as process:
            printed = Path(log.name).read_text
            eventually(lambda: "Serving." in printed() or process.poll() is not None, 180)
            assert "Serving." in printed(), printed()
            yield Served(folder, printed(), process)
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                process.wait(30)
        assert "Traceback" not in Path(log.name).read_text(), Path(log.name).read_text()
