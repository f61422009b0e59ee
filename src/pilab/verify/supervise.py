"""Runs the program once, replays its calls as they come, and ends it when it is surely stuck."""

import json
import math
import os
import pickle
import subprocess
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from pilab.base.processes import Stream, wait_for
from pilab.base.progress import OnStep, Step
from pilab.base.pythons import Python
from pilab.base.text import ranks_named
from pilab.inside.verify.events import Pulse
from pilab.inside.verify.journal import batch_name
from pilab.inside.verify.rank import TRIAL_FILE, Trial
from pilab.inside.verify.rank import main as run_rank
from pilab.mpi.hosts import Host
from pilab.mpi.jobs import end_quietly, require_room_for_mpi, running_ranks
from pilab.mpi.launch import find_launcher, launch_command, launch_environment
from pilab.mpi.threads import one_thread_each
from pilab.verify.findings import has_error
from pilab.verify.replay import Replay

POLL_SECONDS = 0.05
QUIET_SECONDS = 1  # in which ranks that are stuck by the rules may yet get on, by buffering
SECONDS_AFTER_A_FAILURE = 2  # for its traceback, and for the other ranks to report
SECONDS_TO_EXIT = 10  # after which ranks that made a mistake are taken to hang as they end
SECONDS_UNTIL_A_HINT = 10
MOST_START_SECONDS = 20  # of starting Python and MPI, that do not count towards --timeout

Stop = Literal["", "stuck", "failure", "timeout", "interrupt"]


@dataclass(frozen=True)
class Launch:
    """Where and how the ranks are started, in every run."""

    python: Python
    hosts: Sequence[Host]
    timeout: float | None
    progress: OnStep


@dataclass(frozen=True)
class ObservedRun:
    """One run, replayed to its end."""

    replay: Replay
    stopped_by: Stop
    status: int
    seconds: float


def observe(trial: Trial, launch: Launch, folder: Path, output: Stream = None) -> ObservedRun:
    """Run a trial in a new folder that every host sees. A repeat has no input or output."""
    folder.mkdir()
    (folder / TRIAL_FILE).write_text(json.dumps(asdict(trial)), encoding="ascii")
    python, hosts = launch.python, launch.hosts
    command = python.command(run_rank, str(folder))
    if launched := trial.ranks > 1 or bool(hosts):
        command = launch_command(command, trial.ranks, hosts, launcher=find_launcher(python=python))
    environment = launch_environment(python) | one_thread_each().settings
    nothing = subprocess.DEVNULL if trial.order else None
    follower = _Follower(trial.ranks, folder, launch)
    with running_ranks(
        command, hosts, env=environment, stdin=nothing, stdout=nothing or output, stderr=nothing
    ) as child:
        try:
            wait_for(child, None, follower.must_stop, POLL_SECONDS)
        except KeyboardInterrupt:
            follower.stopped_by = "interrupt"
        seconds = time.monotonic() - follower.began
        if follower.stopped_by and launched:
            end_quietly(child, python)
    if child.returncode and not follower.stopped_by:
        require_room_for_mpi()
    follower.finish()
    return ObservedRun(follower.replay, follower.stopped_by, child.returncode, seconds)


class _Follower:
    """Feeds the ranks' files to a replay, and decides when the job must be stopped."""

    def __init__(self, ranks: int, folder: Path, launch: Launch) -> None:
        self.replay, self.folder, self.launch = Replay(ranks), folder, launch
        self.stopped_by: Stop = ""
        self.began = time.monotonic()
        self._batches = [0 for _ in range(ranks)]
        self._moved = [self.began for _ in range(ranks)]  # when each rank last made a call
        self._lagging: set[int] = set()  # those that did so a moment ago
        self._started_at = self._failed_at = math.inf
        self._has_hinted = False

    def _read(self, everything: bool = False) -> bool:
        """Take the next file of each rank that the replay has caught up with, if there is one."""
        recently = time.monotonic() - QUIET_SECONDS
        names, found = set(os.listdir(self.folder)), False  # Listing makes NFS look again.
        for rank in self.replay.ranks:
            name = batch_name(rank.number, self._batches[rank.number])
            if name in names and (everything or not rank.events):
                events = pickle.loads((self.folder / name).read_bytes())
                (self.folder / name).unlink()
                self._batches[rank.number] += 1
                if not all(type(event) is Pulse for event in events):
                    self._moved[rank.number] = time.monotonic()
                self.replay.add(rank.number, events)
                found = True
        self._lagging = {rank for rank, moved in enumerate(self._moved) if moved > recently}
        self.replay.advance(self._lagging)
        return found

    def must_stop(self) -> bool:
        while (is_behind := self._read()) and not self._is_out_of_time():
            pass
        now, replay = time.monotonic(), self.replay
        if replay.refusal or any(rank.ended and rank.ended.failure for rank in replay.ranks):
            self._failed_at = min(self._failed_at, now)
        if now > self._failed_at + SECONDS_AFTER_A_FAILURE:
            self.stopped_by = "failure"
        elif not is_behind and self._is_stuck(now):
            self.stopped_by = "stuck"
        elif self._is_out_of_time():
            self.stopped_by = "timeout"
        return bool(self.stopped_by)

    def _is_out_of_time(self) -> bool:
        now = time.monotonic()
        if all(self._batches):
            self._started_at = min(self._started_at, now)
        start = min(self._started_at, self.began + MOST_START_SECONDS)
        return now > start + (self.launch.timeout or math.inf)

    def _is_stuck(self, now: float) -> bool:
        replay = self.replay
        if (stuck := replay.stuck()) and stuck.isdisjoint(self._lagging):
            replay.report_deadlock(stuck)
            return True
        quiet = now - max(self._moved)
        is_time_to_hint = quiet > SECONDS_UNTIL_A_HINT and not self._has_hinted
        if is_time_to_hint and (waiting := replay.stuck(threads_help=False)):
            self._has_hinted = True
            hint = f"Unless another thread acts, {ranks_named(waiting)} will wait for ever."
            self.launch.progress(Step(f"{hint} Press Ctrl-C to see where."))
        if quiet < SECONDS_TO_EXIT or replay.compiled:
            return False
        # Open MPI can write a message past the end of its room, and then hang as it crashes.
        has_ended = all(rank.ended for rank in replay.ranks)
        return replay.is_overrun() or (has_ended and has_error(replay.findings))

    def finish(self) -> None:
        # After an interruption, nobody wants to wait for the rest.
        while self.stopped_by != "interrupt" and (self._read() or self._read(everything=True)):
            pass
        self.replay.finish()
