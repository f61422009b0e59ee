"""200 learners report at once to a class server on loopback, which is killed among them.

python -m benchmarks.class_server
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pilab.classroom.membership import join, send_report
from pilab.classroom.reports import read_class
from pilab.learn.progress import ExerciseProgress, Progress
from tests.support.class_server import class_server
from tests.support.commands import eventually

LEARNERS = 200
WAITS_TIMED = 15


def report(workspace: Path, address: str, attempts: int) -> float:
    """Report as a check does. Returns how long the check waited."""
    membership = join(workspace, address, workspace.name)
    started = time.perf_counter()
    send_report(
        workspace, membership, Progress({"01_count_hits": ExerciseProgress(attempts=attempts)})
    )
    return time.perf_counter() - started


def arrived(folder: Path, attempts: int) -> int:
    members = read_class(folder, [], 5).members
    return sum(member.standings["01_count_hits"].attempts == attempts for member in members)


def show_waits(state: str, workspace: Path, address: str) -> None:
    waits = [report(workspace, address, 3) for _ in range(WAITS_TIMED)]
    spread = f"{min(waits):.2f} to {max(waits):.2f}"
    print(f"A check waits {statistics.median(waits):.2f} s ({spread}) with the server {state}")


def show_arrivals(label: str, folder: Path, attempts: int, started: float) -> None:
    eventually(lambda: time.sleep(0.5) or arrived(folder, attempts) == LEARNERS, seconds=70)
    seconds = time.perf_counter() - started
    print(f"{label}: {arrived(folder, attempts)} of {LEARNERS} arrived, in {seconds:.0f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(LEARNERS) as pool:
        folder, alone = Path(scratch, "class"), Path(scratch, "alone")
        workspaces = [Path(scratch, str(number)) for number in range(LEARNERS)]
        with class_server(folder) as server:
            show_waits("up", alone, server.join)
            started = time.perf_counter()
            list(pool.map(lambda each: report(each, server.join, 1), workspaces))
            show_arrivals("At once", folder, 1, started)
            started = time.perf_counter()
            sending = pool.map(lambda each: report(each, server.join, 2), workspaces)
            eventually(lambda: arrived(folder, 2))
            server.process.kill()
        list(sending)
        print(f"Killed after {arrived(folder, 2)} reports")
        with class_server(folder, port=server.port):
            show_arrivals("Across a restart", folder, 2, started)
        show_waits("down", alone, server.join)
        with class_server(folder, port=server.port):
            time.sleep(5)  # for the last couriers to finish


if __name__ == "__main__":
    main()
