"""Runs scripts and tasks on the Pis, all at once. It is the only file that knows pyinfra.

Importing it makes the whole process cooperative, as pyinfra needs, so only `connected` does.
"""

from gevent import monkey

monkey.patch_all(ssl=False)

import logging
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import gevent
from paramiko import SSHException, Transport
from pyinfra.api.command import FileUploadCommand, PyinfraCommand, StringCommand
from pyinfra.api.config import Config
from pyinfra.api.exceptions import ConnectError, PyinfraError
from pyinfra.api.inventory import Inventory
from pyinfra.api.operation import add_op, operation
from pyinfra.api.operations import run_ops
from pyinfra.api.state import BaseStateCallback, State

from pilab.base.errors import PilabError
from pilab.base.processes import Finished
from pilab.base.progress import OnStep, Step
from pilab.base.text import last_lines
from pilab.pis.access import known_hosts
from pilab.pis.description import Pi, PiCluster
from pilab.pis.faults import login_failure, task_failure
from pilab.pis.found import Faults
from pilab.pis.places import STATE
from pilab.pis.tasks import ARCHIVE, UPLOADS, Task, sentences

LOGIN_SECONDS = 60
SILENT_SECONDS = 90
TASK_SECONDS = 7200
# pyinfra's own sudo would put the password in a command line, which a learner's `ps` could catch.
SUDO = "sudo -kSH -p ''"
AS_ROOT = f"{SUDO} sh"
# A task of a run that was killed may still be at work, so each waits for the one before.
ONE_AT_A_TIME = f"{AS_ROOT} -c 'mkdir -p -m 700 {STATE} && flock --close {STATE}/lock sh -e'"

Result = TypeVar("Result")

# gevent would print a traceback as it hands Ctrl-C on to the command.
gevent.get_hub().NOT_ERROR += (KeyboardInterrupt,)
for library in ("pyinfra", "paramiko"):
    logging.getLogger(library).addHandler(logging.NullHandler())
    logging.getLogger(library).propagate = False


class Engine:
    """The Pis that could be reached and let us use sudo, and the fault of each of the others."""

    def __init__(self, cluster: PiCluster, config: Path, ask_password: Callable[[], str]) -> None:
        self.cluster, self.config = cluster, config
        self.faults: Faults = {}
        patience = dict.fromkeys(["banner_timeout", "auth_timeout"], LOGIN_SECONDS)
        data = {
            "ssh_config_file": str(config),
            "ssh_known_hosts_file": str(known_hosts(cluster)),
            "ssh_paramiko_connect_kwargs": patience,
        }
        self._inventory = Inventory(([pi.name for pi in cluster.pis], data))
        self._passwords: dict[Pi, str] = {}
        settings = Config(CONNECT_TIMEOUT=LOGIN_SECONDS, PARALLEL=len(cluster.pis))
        self._state = State(self._inventory, settings, check_for_changes=False)
        asking = [pi for pi, asks in self._on_each(cluster.pis, self._log_in).items() if asks]
        if asking:
            password = ask_password()
            self._on_each(asking, lambda pi: self._try_password(pi, password))

    @property
    def pis(self) -> list[Pi]:
        return [pi for pi in self.cluster.pis if pi not in self.faults]

    def close(self) -> None:
        hosts = [self._host(pi) for pi in self.pis]
        gevent.joinall([gevent.spawn(host.disconnect) for host in hosts], timeout=LOGIN_SECONDS)

    def as_root(self, scripts: Mapping[Pi, str], seconds: int) -> dict[Pi, Finished]:
        """Run each Pi's script. A Pi that is lost meanwhile joins the faults instead."""

        def run(pi: Pi) -> Finished:
            started = time.monotonic()
            typed = self._typed(pi, scripts[pi])
            ok, output = self._host(pi).run_shell_command(AS_ROOT, _stdin=typed, _timeout=seconds)
            taken = time.monotonic() - started
            return Finished(0 if ok else 1, output.stdout, output.stderr, taken, False)

        return self._on_each(list(scripts), run)

    def carry_out(
        self, rounds: Sequence[Mapping[Pi, Task]], archives: Mapping[str, Path], progress: OnStep
    ) -> None:
        """Do each round on all its Pis at once. A node that fails drops out; the head stops all."""
        watcher = _Watcher(self, rounds, progress)
        self._state.add_callback_handler(watcher)
        for tasks in rounds:
            outcomes = {}
            for pi in self.pis:  # pyinfra lines operations up by their count, so each Pi gets one.
                host, task = self._host(pi), tasks.get(pi)
                archive = archives.get(task.name) if task else None
                settings = {
                    "name": "Settle",
                    "_if": partial(self.is_in_play, pi),
                    "_timeout": TASK_SECONDS,
                    "_ignore_errors": True,
                }
                typed = self._typed(pi, task.whole_script()) if task else ""
                added = add_op(self._state, _settle, typed, archive, host=host, **settings)
                outcomes[pi] = added[host]
            watcher.outcomes.append(outcomes)
        run_ops(self._state)

    def is_in_play(self, pi: Pi) -> bool:
        return not {pi, self.cluster.head} & self.faults.keys()

    def _typed(self, pi: Pi, script: str) -> str:
        """The shell reads all of a block before it starts, so no command can swallow the rest.

        It must not wait for more afterwards: on a broken line it would keep the lock for good.
        """
        return f"{self._passwords.get(pi, '')}{{\n{script}\n}} < /dev/null; exit\n"

    def _host(self, pi: Pi) -> Any:
        return self._inventory.get_host(pi.name)

    def _on_each(self, pis: Sequence[Pi], job: Callable[[Pi], Result]) -> dict[Pi, Result]:
        results = {}

        def attempt(pi: Pi) -> None:
            try:
                results[pi] = job(pi)
            except PilabError as fault:
                self.faults[pi] = fault
            except (ConnectError, PyinfraError, SSHException, OSError, EOFError) as error:
                self.faults[pi] = login_failure(self.cluster, pi, str(error))

        gevent.joinall([gevent.spawn(attempt, pi) for pi in pis], raise_error=True)
        return {pi: results[pi] for pi in pis if pi in results}

    def _log_in(self, pi: Pi) -> bool:
        """Returns whether sudo wants a password there."""
        host = self._host(pi)
        host.connect(show_errors=False, raise_exceptions=True)
        self._state.activate_host(host)
        gevent.spawn(_hang_up_on_silence, host.connector.client.get_transport())
        # pyinfra itself would ask, once for each Pi, if it saw what sudo says.
        return not host.run_shell_command("sudo -kn true 2> /dev/null", _timeout=LOGIN_SECONDS)[0]

    def _try_password(self, pi: Pi, password: str) -> None:
        self._passwords[pi], admin = f"{password}\n", self.cluster.admin
        trial = {"_stdin": self._passwords[pi], "_timeout": 3 * LOGIN_SECONDS}
        if not self._host(pi).run_shell_command(f"{SUDO} true", **trial)[0]:
            raise PilabError(
                f"sudo did not take the password of {admin}.",
                f"Type the one that you gave the Imager. {admin} needs the same one on every Pi, "
                "and the right to use sudo.",
            )


def _hang_up_on_silence(line: Transport) -> None:
    """A Pi that loses its power or its cable says nothing, and its task would be waited for."""

    def ask() -> None:
        with suppress(SSHException, OSError, EOFError):
            line.global_request("keepalive@openssh.com")

    while line.is_active():
        question = gevent.spawn(ask)
        for _ in range(SILENT_SECONDS):  # Time in which this process was held up counts once.
            gevent.sleep(1)
        if not question.ready():
            line.close()


class _Watcher(BaseStateCallback):
    """Reports each round as it starts, and notes who failed it."""

    def __init__(
        self, engine: Engine, rounds: Sequence[Mapping[Pi, Task]], progress: OnStep
    ) -> None:
        self.engine, self.rounds, self.progress = engine, rounds, progress
        self.outcomes: list[dict[Pi, Any]] = []
        self.done = 0

    def operation_start(self, state: State, op_hash: str) -> None:  # type: ignore[override]
        tasks = self.rounds[self.done]
        if pis := list(filter(self.engine.is_in_play, tasks)):
            text = "; ".join(sentences({pi: tasks[pi] for pi in pis}))
            self.progress(Step(text, self.done, len(self.rounds)))

    def operation_end(self, state: State, op_hash: str) -> None:  # type: ignore[override]
        for pi, outcome in self.outcomes[self.done].items():
            if not outcome.did_succeed():
                said = last_lines(outcome.stderr or outcome.stdout, 8)
                self.engine.faults[pi] = task_failure(self.rounds[self.done][pi], said)
        self.done += 1


@operation()
def _settle(typed: str, archive: Path | None) -> Generator[PyinfraCommand, None, None]:
    if archive:
        yield StringCommand(f"rm -rf {UPLOADS}; mkdir -m 700 {UPLOADS}")
        yield FileUploadCommand(str(archive), ARCHIVE)
    if typed:
        yield StringCommand(ONE_AT_A_TIME, _stdin=typed)
