"""The MPI program of `pilab nodes`: one rank a node. Rank 0 prints each round as JSON."""

import json
import os
import random
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pilab.base.sensors import read_sensors

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

MARK = "pilab-nodes "
BLOCK = 50_000  # darts: in the cache of any Pi, so that memory plays no part
# Short, so that the turns of a round meet the same disturbances from the rest of the machine.
SHARED_TURN_SECONDS = 0.1
OWN_TURN_SECONDS = 0.25
POLL_SECONDS = 0.002


def darts_a_second(seconds: float) -> float:
    """Throw the same darts again and again for this long."""
    generator = np.random.default_rng(2017)
    darts = np.empty((2, BLOCK), dtype=np.float32)
    thrown = 0
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        generator.random(out=darts, dtype=np.float32)
        darts *= darts
        darts[0] += darts[1]
        np.count_nonzero(darts[0] <= 1)
        thrown += BLOCK
    return thrown / elapsed


def machine_identity() -> str:
    """The same for containers and practice nodes that run on one kernel."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text()
    except OSError:
        return socket.gethostname()


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def wait_asleep(comm: "Intracomm") -> None:
    """A plain barrier spins, which would take a core from the node whose turn it is."""
    request = comm.Ibarrier()
    while not request.Test():
        time.sleep(POLL_SECONDS)


def take_turn(cores: list[int], number: int, shared: bool) -> dict[str, float | None]:
    """A node with a machine of its own loads every core, as a job would, and so warms up."""
    if shared:
        if sys.platform == "linux":  # one core for the whole round: cores differ too
            os.sched_setaffinity(0, [cores[number % len(cores)]])
        speed = darts_a_second(SHARED_TURN_SECONDS)
    else:
        with ThreadPoolExecutor(len(cores)) as pool:  # NumPy works without the interpreter's lock
            speed = sum(pool.map(darts_a_second, [OWN_TURN_SECONDS] * len(cores))) / len(cores)
    readings = read_sensors()
    return {"speed": speed, "celsius": readings.celsius, "megahertz": readings.megahertz}


def main(rounds: int, take_turns: bool) -> None:
    from mpi4py import MPI

    comm = MPI.COMM_WORLD

    def tell(message: object) -> None:
        if (messages := comm.gather(message)) is not None:
            print(MARK + json.dumps(messages), flush=True)

    machines = comm.allgather("" if take_turns else machine_identity())
    neighbours = [rank for rank, machine in enumerate(machines) if machine == machines[comm.rank]]
    shared = len(neighbours) > 1
    turns_a_round = max(map(machines.count, machines))
    cores = usable_cores()
    tell({"hostname": socket.gethostname(), "shared": shared})
    darts_a_second(SHARED_TURN_SECONDS)  # wakes the clock from its idle speed
    wait_asleep(comm)
    for number in range(rounds):
        random.Random(number).shuffle(neighbours)  # no node always follows the same other
        for turn in range(turns_a_round):
            if turn == neighbours.index(comm.rank):
                result = take_turn(cores, number, shared)
            else:
                time.sleep(SHARED_TURN_SECONDS)
            wait_asleep(comm)
        tell(result)
        wait_asleep(comm)


if __name__ == "__main__":
    main(int(sys.argv[1]), "take-turns" in sys.argv[2:])
