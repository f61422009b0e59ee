"""The MPI program of `pilab nodes`: one rank a node. Rank 0 prints a record of each round."""

import os
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pilab.base.sensors import read_sensors
from pilab.inside.machine import machine_identity, own_pace
from pilab.measure.nodes import darts
from pilab.mpi.marked import print_record

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

# Short, so that the turns of a round meet the same disturbances from the rest of the machine.
SHARED_TURN_SECONDS = 0.05
OWN_TURN_SECONDS = 0.25
POLL_SECONDS = 0.002


@dataclass(frozen=True)
class NodeGreeting:
    """What a rank says of its node before the first round."""

    hostname: str
    shared: bool
    paced: bool


@dataclass(frozen=True)
class NodeTurn:
    """What a rank measured in one round."""

    speed: float
    celsius: float | None
    megahertz: float | None


@dataclass(frozen=True)
class SurveyStart:
    greetings: list[NodeGreeting]


@dataclass(frozen=True)
class SurveyRound:
    seconds: float
    turns: list[NodeTurn]


def darts_per_second(seconds: float) -> float:
    """Measure the speed in a new process.

    Where a process's code and data happen to lie can slow it by a quarter for its whole life,
    which would be blamed on its node.
    """
    command = [sys.executable, "-I", "-S", darts.__file__, str(seconds)]
    return float(subprocess.check_output(command, stdin=subprocess.DEVNULL, timeout=60))


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def keep_to(cores: list[int]) -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, cores)


def wait_asleep(comm: "Intracomm") -> None:
    """Wait for all ranks. A plain barrier would spin, on a core that is being timed."""
    request = comm.Ibarrier()
    while not request.Test():
        time.sleep(POLL_SECONDS)


def take_turn(cores: list[int], number: int, shared: bool) -> NodeTurn:
    """Measure this node. One with a machine of its own loads every core, and so warms up."""
    if shared:
        keep_to([cores[number % len(cores)]])  # one core for the whole round: cores differ too
        speed = darts_per_second(SHARED_TURN_SECONDS)
        keep_to(cores)
    else:
        with ThreadPoolExecutor(len(cores)) as pool:
            speed = sum(pool.map(darts_per_second, [OWN_TURN_SECONDS] * len(cores))) / len(cores)
    readings = read_sensors()
    return NodeTurn(speed, readings.celsius, readings.megahertz)


def main(rounds: int, take_turns: bool) -> None:
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    paced = own_pace() is not None
    machine = socket.gethostname() if paced else machine_identity()
    machines = comm.allgather("" if take_turns else machine)
    neighbours = [rank for rank, machine in enumerate(machines) if machine == machines[comm.rank]]
    shared = len(neighbours) > 1
    turns_a_round = max(map(machines.count, machines))
    cores = usable_cores()
    paced_cores = sorted(set(comm.allgather(cores[0] if paced else -1)) - {-1})
    if greetings := comm.gather(NodeGreeting(socket.gethostname(), shared, paced)):
        print_record(SurveyStart(greetings))
    started = time.perf_counter()
    darts_per_second(SHARED_TURN_SECONDS)  # wakes the clock from its idle speed
    wait_asleep(comm)
    for number in range(rounds):
        random.Random(number).shuffle(neighbours)  # no node always follows the same other
        if paced:  # each is pinned to a core, and cores differ: so all move on by one
            cores = [paced_cores[(paced_cores.index(cores[0]) + 1) % len(paced_cores)]]
            keep_to(cores)
        for turn in range(turns_a_round):
            if turn == neighbours.index(comm.rank):
                result = take_turn(cores, number, shared)
            else:
                time.sleep(SHARED_TURN_SECONDS)
            wait_asleep(comm)
        if turns := comm.gather(result):
            print_record(SurveyRound(time.perf_counter() - started, turns))
        wait_asleep(comm)
