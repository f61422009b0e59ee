"""Two ranks. In each function, rank 1 is late and rank 0 waits for it, in another style.

A comment `# CALLS BYTES` gives a line's true totals over both ranks.
"""

import array
import json
import pickle
import sys
import threading
import time

import mpi4py

mpi4py.rc.initialize = False
mpi4py.rc.finalize = True

import numpy as np  # noqa: E402
from mpi4py import MPI  # noqa: E402
from mpi4py.MPI import COMM_WORLD as TEAM  # noqa: E402
from mpi4py.util import pkl5  # noqa: E402

assert not MPI.Is_initialized()
assert MPI.Init_thread(MPI.THREAD_SERIALIZED) >= MPI.THREAD_SERIALIZED
me, other = TEAM.rank, 1 - TEAM.rank
data, spare = np.zeros(100), np.zeros(200)
TEXT = "x" * 1000
PICKLED = len(pickle.dumps(TEXT, pickle.HIGHEST_PROTOCOL))
assert PICKLED == 1018


def late():
    time.sleep(0.03 * me)
    return me


def under_another_name():
    meet = TEAM.Barrier
    late()
    meet()  # 2 0


def on_a_line_that_computes():
    assert TEAM.allreduce(late()) == 1


def in_a_pickled_message():
    late()
    if me:
        TEAM.send(TEXT, dest=0, tag=5)  # 1 1018
    else:
        assert TEAM.recv() == TEXT  # 1 1018


def into_a_larger_buffer():
    late()
    status = MPI.Status()
    if me:
        TEAM.Send([data, 10, MPI.DOUBLE], 0, 9)  # 1 80
        TEAM.Send(buf=array.array("i", [1, 2]), dest=0)  # 1 8
        TEAM.Send(data, MPI.PROC_NULL)  # 1 0
    else:
        TEAM.Recv(spare, status=status)  # 1 80
        TEAM.Recv([spare, MPI.INT], 1)  # 1 8
        assert status.tag == 9


def in_collectives_of_buffers():
    late()
    TEAM.Allreduce(MPI.IN_PLACE, data)  # 2 1600
    TEAM.Scatter(spare, data)  # 2 1600
    TEAM.Gatherv(data, [spare, (100, 100)])  # 2 1600


def on_derived_communicators():
    grid = TEAM.Split(0, -me).Dup().Create_cart([2]).Sub([True])  # 8 0
    assert type(grid) is MPI.Cartcomm and isinstance(grid, MPI.Intracomm)
    late()
    grid.Sendrecv_replace(data, me, 0, me)  # 2 1600


def on_an_intercommunicator():
    bridge = MPI.COMM_SELF.Dup().Create_intercomm(0, TEAM, other, 77)
    late()
    bridge.barrier()  # 2 0


def on_a_communicator_from_compiled_code():
    assert type(TEAM) is MPI.Intracomm and pickle.loads(pickle.dumps(TEAM)) is MPI.COMM_WORLD
    late()
    MPI.Comm.f2py(TEAM.py2f()).Barrier()  # 2 0


def in_a_subclass():
    late()
    pkl5.Intracomm(TEAM).bcast(data, root=1)


def in_a_class_method():
    late()
    requests = [TEAM.Irecv(spare[:100], other), TEAM.Isend(data, other)]  # 4 3200
    MPI.Request.Waitall(requests)  # 2 0


def on_persistent_requests():
    requests = [TEAM.Recv_init(spare[:100], other), TEAM.Send_init(data, other)]  # 4 0
    late()
    for _ in range(3):
        MPI.Prequest.Startall(requests)  # 6 9600
        MPI.Prequest.Waitall(requests=requests)  # 6 0
    for request in requests:
        request.Free()


def by_spinning():
    late()
    request = TEAM.Ibarrier()
    while not request.Test():
        pass


def by_napping():
    late()
    request = TEAM.isend(None, other)
    while not TEAM.iprobe(other):
        time.sleep(0.005)
    TEAM.recv()
    request.wait()


def on_a_window():
    window = MPI.Win.Allocate(800, comm=TEAM)
    late()
    window.Fence()
    window.Put(data, other)  # 2 1600
    window.Fence()
    window.Free()


def on_a_file():
    late()
    file = MPI.File.Open(TEAM, "shared.bin", MPI.MODE_CREATE | MPI.MODE_WRONLY)
    file.Write_at_all(800 * me, data)  # 2 1600
    file.Close()


def in_another_thread():
    late()
    thread = threading.Thread(target=lambda: TEAM.Barrier())
    thread.start()
    thread.join()


def with_its_own_pickler():
    MPI.pickle.__init__(lambda value: json.dumps(value).encode(), lambda b: json.loads(bytes(b)))
    late()
    assert TEAM.sendrecv((1, 2), other) == [1, 2]  # 2 12


seconds = {}
for name, style in list(globals().items()):
    if getattr(style, "__module__", "") == "__main__" and style is not late:
        TEAM.Barrier()
        started = time.perf_counter()
        style()
        seconds[name] = time.perf_counter() - started
if me == 0:
    with open(sys.argv[1], "w") as truth:
        json.dump(seconds, truth)
