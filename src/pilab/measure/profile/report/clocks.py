"""Puts the records of all processes on one axis of time."""

from pilab.inside.profile.records import ProcessRecord


def origins(processes: list[ProcessRecord]) -> list[float]:
    """For each process, what its own clock read when the first of them began.

    Processes of one machine share a clock. Machines do not, and a Pi may not know the time of day,
    so they are matched at the moment when MPI had started, or else when their first rank did.
    """
    ranks = [process for process in processes if not process.worker]
    by_mpi = all(rank.mpi_started for rank in ranks)
    landmarks: dict[str, float] = {}
    for process in [*ranks, *processes]:
        moment = process.mpi_started.end if by_mpi and process.mpi_started else process.started
        landmarks.setdefault(process.placement.machine, moment)
    first = min(process.started - landmarks[process.placement.machine] for process in processes)
    return [landmarks[process.placement.machine] + first for process in processes]


def lifetime(process: ProcessRecord) -> float:
    """The seconds that the process ran, with MPI's start-up, which the tables leave out."""
    return process.seconds + (process.mpi_started.seconds if process.mpi_started else 0)
