"""The MPI program that `pilab doctor` launches: every rank sends every other a large message."""

import os
from dataclasses import dataclass

from pilab.mpi.marked import print_record

MESSAGE_BYTES = 200_000  # over all peers; enough to need both ends' attention


@dataclass(frozen=True)
class RankStarted:
    """A rank prints this before it loads MPI."""

    host: str


@dataclass(frozen=True)
class RankExchanged:
    """A rank prints this once it has heard from all of the job's ranks."""

    ranks: int


def main() -> None:
    print_record(RankStarted(os.uname().nodename))
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    padding = bytes(MESSAGE_BYTES // comm.size)
    senders = [rank for rank, _ in comm.alltoall([(comm.rank, padding)] * comm.size)]
    assert senders == list(range(comm.size))
    print_record(RankExchanged(comm.size))


if __name__ == "__main__":
    main()
