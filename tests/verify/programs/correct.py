"""Correct programs for 3 ranks, each of which looks like a mistake to a careless rule."""

import functools
import pickle
import threading
import time
from contextlib import suppress

import numpy as np
from mpi4py import MPI
from mpi4py.futures import MPICommExecutor
from mpi4py.util import dtlib, pkl5, sync

from pilab.inside.mpi.interceptor import unheard


def neighbours(comm):
    return (comm.rank - 1) % 3, (comm.rank + 1) % 3


def buffered_sends_may_come_first(comm):
    left, right = neighbours(comm)
    MPI.Attach_buffer(bytearray(10_000))
    comm.bsend(1, right)
    comm.recv(source=left)
    MPI.Detach_buffer()


def the_later_message_is_taken_first(comm):
    """Without buffering, rank 0 would just take rank 1's message first."""
    if comm.rank == 1:
        comm.send(1, 0)
        comm.send(1, 2)
    elif comm.rank == 2:
        comm.recv(source=1)
        comm.send(2, 0)
    else:
        status = MPI.Status()
        for _ in range(2):
            while not (comm.Iprobe(2, status=status) or comm.Iprobe(1, status=status)):
                pass
            comm.recv(source=status.source)


def receives_from_anyone_are_posted_early(comm):
    if comm.rank == 0:
        inboxes = [np.zeros(1), np.zeros(1)]
        requests = [comm.Irecv(inbox, MPI.ANY_SOURCE) for inbox in inboxes]
        comm.Barrier()
        while MPI.Request.Waitsome(requests) is not None:
            pass
    else:
        comm.Send(np.ones(1), 0)
        comm.Barrier()


def a_receive_is_cancelled(comm):
    left, right = neighbours(comm)
    whole, fraction = np.zeros(1, int), np.zeros(1)
    request = comm.Irecv(whole, left)
    request.Cancel()
    request.Wait()
    comm.Barrier()
    comm.Sendrecv(np.ones(1), right, recvbuf=fraction, source=left)


def a_send_is_freed(comm):
    left, right = neighbours(comm)
    data, inbox = np.ones(1), np.zeros(1)
    comm.Isend(data, right).Free()
    comm.Recv(inbox, left)
    comm.Barrier()
    data[0] = 2


def columns_interleave(comm):
    left, right = neighbours(comm)
    column, table = MPI.DOUBLE.Create_vector(3, 1, 4).Commit(), np.zeros((3, 4))
    flat = table.ravel()
    requests = [comm.Irecv([flat[0:], 1, column], left), comm.Irecv([flat[3:], 1, column], right)]
    requests += [comm.Isend([flat[1:], 1, column], peer) for peer in (left, right)]
    table[:, 2] = table[:, 1] + 1
    MPI.Request.Waitall(requests)


def a_pending_array_is_named_but_not_read(comm):
    left, right = neighbours(comm)
    inbox, kept = np.zeros(3), {}
    request = comm.Irecv(inbox, left)
    kept["inbox"] = inbox
    shelf = [inbox[1:], np.zeros_like(inbox), len(inbox), inbox.shape, np.asarray(inbox)]
    shelf.append(inbox)
    shelf[0] = inbox[0] if inbox is None else None
    comm.Send(np.ones(3), right)
    while not (request.Test() and inbox[0]):
        pass
    again = comm.Ibcast(inbox)
    return again.Wait(), inbox.sum()


def a_status_says_that_it_has_come(comm):
    inbox = np.zeros(1)
    request = comm.Ibcast(inbox)
    while not request.Get_status():
        pass
    inbox += 1
    request.Wait()


def types_that_agree_in_other_words(comm):
    waves, records = np.zeros(2, complex), np.zeros(2, "i4,f8")
    comm.Allreduce(MPI.IN_PLACE, [waves, MPI.DOUBLE])
    comm.Bcast([records, dtlib.from_numpy_dtype(records.dtype).Commit()])
    parts = np.zeros((3, 2))
    comm.Allreduce(MPI.IN_PLACE, [parts, MPI.C_DOUBLE_COMPLEX])
    halves = np.zeros(2, np.float16)
    comm.Bcast([halves, MPI.UINT16_T])
    pairs = np.zeros(1, np.dtype("f8,i4", align=True))
    comm.Allreduce(MPI.IN_PLACE, [pairs, MPI.DOUBLE_INT], MPI.MAXLOC)
    row, data = MPI.INT64_T.Create_contiguous(2).Commit(), np.zeros(2, np.int64)
    comm.Bcast([data, 1, row] if comm.rank else [data, MPI.LONG])
    if comm.rank == 0:
        comm.Send(pickle.dumps("text"), 1)
    elif comm.rank == 1:
        comm.recv(source=0)


def uneven_and_in_place(comm):
    counts, whole = [0, 1, 2], np.zeros(3)
    mine = np.zeros(comm.rank)
    comm.Scatterv([whole, counts], mine)
    comm.Allgatherv(MPI.IN_PLACE, [whole, counts])
    comm.Gather(MPI.IN_PLACE if comm.rank == 0 else np.ones(1), whole)
    incoming = np.zeros(3 * comm.rank)
    comm.Alltoallv([whole, counts], [incoming, comm.rank])
    comm.Reduce_scatter_block(MPI.IN_PLACE, whole)
    comm.Reduce(np.ones(3), whole if comm.rank == 0 else np.zeros(1))
    (comm.barrier if comm.rank else comm.Barrier)()
    comm.allreduce(1, op=MPI.SUM if comm.rank else lambda a, b: a + b)


def copies_are_started_in_opposite_orders(comm):
    parents = [comm.Dup(), comm.Dup()]
    made = {n: parents[n].Idup() for n in ((0, 1) if comm.rank else (1, 0))}
    MPI.Request.Waitall([request for _, request in made.values()])
    made[0][0].bcast(1)
    made[1][0].Barrier()


def two_groups_talk(comm):
    half = comm.Split(comm.rank > 0)
    bridge = half.Create_intercomm(0, comm, 0 if comm.rank else 1)
    if comm.rank:
        bridge.send(1, 0)
    else:
        bridge.recv(source=1)
        bridge.recv(source=0)
    bridge.bcast(1, root=0 if comm.rank else MPI.ROOT)


def a_handle_is_used_again(comm):
    """No listener hears `unheard` make a communicator, just as if compiled code had made it."""
    comm.Dup().Disconnect()
    backwards = unheard(MPI.Comm.Split)(comm, 0, -comm.rank)
    backwards.sendrecv(1, (backwards.rank + 1) % 3)


def a_loop_stops_before_the_pending_part(comm):
    left, right = neighbours(comm)
    row, table = np.ones(2), np.zeros((2, 2))
    requests = [comm.Irecv(row[1:], left), comm.Irecv(table, left)]
    for value in row:
        if value:
            break
    views = [each[1:] for each in table], list(table)
    comm.Send(np.ones(1), right)
    comm.Send(np.ones(4), right)
    return MPI.Request.Waitall(requests), views


def comprehensions_keep_off_the_pending_part(comm):
    row, other = np.ones(4), np.ones(4)
    request, by_number = comm.Ibcast(row[-1:]), {0: row}
    kept = [row[i] for i in range(3)], [row.sum() for _ in range(0)]
    kept += [row[i] for i in range(4) if i < 3], [row.sum() for row in (other,)]
    kept += [key + 1 for key in by_number], any(row[i] for i in range(4))
    kept += ([[row[i] for i in range(1)] for i in range(4)],)
    kept += [row[i] for i in range(4) if i % 2 == 0], [i for i in range(4) if i < 3 if row[i]]
    kept += [row[i] for i in range(4) if 0 < i < 3], [row.sum() for i in range(4) if i > 9]
    seen, left = [], [0, 1, 3]
    kept += ([(left.pop(), row[i]) for i in left],)
    kept += ([seen.append(row[i]) for i in range(4) if len(seen) < 2],)
    later = (row[i] for i in range(4))
    return request.Wait(), kept, sum(later)


def a_line_only_seems_to_read(comm):
    global spare
    spare = inbox = current = np.zeros(2)
    request, pair = comm.Ibcast(inbox), [inbox, np.ones(2)]
    assert inbox.size == 2, f"{inbox} has the wrong size"
    total = (current := pair[1]).sum() + current.sum()

    def swap():
        pair.reverse()
        return 1

    class Defaults:
        spare = np.ones(2)
        total = spare.sum()

    total += swap() * pair[0].sum()
    return request.Wait(), total


def a_call_keeps_off_the_pending_part(comm):
    row, other = np.zeros(4), np.ones(2)
    request = comm.Ibcast(row[-1:])
    kept = row.item(1), max(row, other, key=len), np.interp(0.5, range(4), row)
    kept += all(row), row in [row], np.array([row, other], dtype=object)
    comm.send(row, MPI.PROC_NULL)
    comm.scatter(row if comm.rank else range(3))
    pair = [row, other]

    def swap():
        pair.reverse()
        return 1

    kept += ([swap() * pair[0].sum() for _ in range(1)],)
    return request.Wait(), kept


def the_wait_comes_while_a_line_is_paused(comm):
    def task(inbox):
        request = comm.Ibcast(inbox)
        yield (yield request) * inbox.sum()

    steps = task(np.zeros(2))
    steps.send(next(steps).Wait())


def a_one_line_function_waits_first(comm):
    inbox = np.zeros(2)
    request = comm.Ibcast(inbox)

    @functools.cache
    def total(): return inbox.sum()  # fmt: skip

    def finish(): return request.Wait() * inbox.sum()  # fmt: skip

    return finish(), total()


def a_thread_receives(comm):
    left, right = neighbours(comm)

    receiver = threading.Thread(target=lambda: time.sleep(0.1) or comm.recv(source=left))
    receiver.start()
    comm.send(1, right)
    receiver.join()


def a_refused_call_is_caught(comm):
    left, right = neighbours(comm)
    with suppress(Exception):
        comm.send(lambda: 0, right)
    comm.sendrecv((), right, source=left)
    request = comm.irecv(source=left)
    comm.send((), right)
    assert request.wait() == ()


def libraries(comm):
    left, right = neighbours(comm)
    wrapped = pkl5.Intracomm(comm)
    request = wrapped.isend(np.ones(300_000), right)
    wrapped.recv(source=left)
    request.wait()
    with sync.Sequential(comm):
        pass
    with MPICommExecutor(comm) as pool:
        if pool:
            list(pool.map(abs, range(5)))


def other_fields_of_a_record_are_used(comm):
    left, right = neighbours(comm)
    particles = np.zeros(4, [("x", "f8"), ("v", "f8")])
    only_x = MPI.DOUBLE.Create_resized(0, 16).Commit()
    request = comm.Irecv([particles, 4, only_x], left)
    ghost = particles[3]
    speed = particles[2]["v"]
    particles["v"] += 1
    for particle in particles:
        speed += particle["v"]
    comm.Send(np.ones(4), right)
    request.Wait()
    assert ghost["x"] == 1


def an_operator_works_on_the_interior(comm):
    class Stencil:
        def __matmul__(self, u):
            return u[1:].sum()

        __iadd__ = __matmul__

    left, right = neighbours(comm)
    u, stencil = np.ones(4), Stencil()
    request = comm.Irecv(u[:1], left)
    assert stencil @ u == 3
    stencil += u
    comm.Send(np.ones(1), right)
    request.Wait()


def a_struct_joins_two_arrays(comm):
    first, second = sorted([np.ones(3), np.ones(3)], key=MPI.Get_address)
    gap = MPI.Get_address(second) - MPI.Get_address(first)
    both = MPI.Datatype.Create_struct([3, 3], [0, gap], [MPI.DOUBLE] * 2).Commit()
    comm.Bcast([first, 1, both])


def all_make_the_same_data_on_purpose(comm):
    generator = np.random.RandomState(3)
    assert isinstance(np.random.default_rng(1), np.random.Generator)
    comm.reduce(generator.rand(9)[comm.rank :: 3].sum())


def a_dictionary_holds_the_buffers(comm):
    ghosts = {(0, 1): np.zeros(2)}
    stored = ghosts[0, 1]
    comm.Ibcast(stored).Wait()
    already_contiguous = np.ascontiguousarray(ghosts[0, 1])
    comm.Bcast(already_contiguous)


for function in list(globals().values()):
    if getattr(function, "__module__", "") == __name__:
        function(MPI.COMM_WORLD.Dup())
        MPI.COMM_WORLD.Barrier()
