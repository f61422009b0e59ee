"""Mistakes that do not hang, for 3 ranks. Each function makes one, and its docstring says which.

The finding must name every line that ends in `# here`.
"""

import random
from contextlib import suppress

import numpy as np
from mpi4py import MPI
from mpi4py.util import pkl5


def both_send_first(comm):
    """error send_needs_buffering"""
    if comm.rank < 2:
        comm.Send(np.ones(2), 1 - comm.rank)  # here
        inbox = np.zeros(2)
        comm.Recv(inbox, 1 - comm.rank)


def waits_for_a_send_first_on_a_ring(comm):
    """error send_needs_buffering"""
    ring = comm.Create_cart([3], [True])
    left, right = ring.Shift(0, 1)
    request = ring.isend("parcel", right)  # here
    request.wait()  # here
    ring.recv(source=left)


def sends_across_a_barrier(comm):
    """error send_needs_buffering"""
    if comm.rank == 1:
        comm.send(1, 0)  # here
    comm.Barrier()  # here
    if comm.rank == 0:
        comm.recv()


def a_library_sends_first(comm):
    """error send_needs_buffering"""
    wrapped = pkl5.Intracomm(comm)
    if comm.rank < 2:
        wrapped.send([1], 1 - comm.rank)  # here
        wrapped.recv(source=1 - comm.rank)


def two_communicators_in_opposite_orders(comm):
    """error collective_mismatch"""
    pair, data = comm.Split(comm.rank // 2), np.zeros(1)
    twin = pair.Dup()
    for each in (pair, twin) if comm.rank else (twin, pair):
        each.Bcast(data)  # here


def different_operations(comm):
    """error collective_mismatch"""
    comm.allreduce(1, op=MPI.MAX if comm.rank else MPI.SUM)  # here


def a_rank_leaves_out_a_reduction(comm):
    """error collective_mismatch"""
    if comm.rank == 2:
        comm.Reduce(np.ones(1), None)  # here


def a_message_with_no_receive(comm):
    """error message_never_received"""
    if comm.rank == 2:
        comm.send("late", 1, tag=9)  # here
    comm.Barrier()


def types_differ_on_a_reversed_communicator(comm):
    """error dtype_mismatch"""
    backwards, inbox = comm.Split(0, -comm.rank), np.zeros(2, np.int32)
    if backwards.rank == 0:
        backwards.Send(np.ones(2, np.float32), 1)  # here
    elif backwards.rank == 1:
        backwards.Irecv(inbox, MPI.ANY_SOURCE).Wait()  # here


def types_differ_after_a_matched_probe(comm):
    """error dtype_mismatch"""
    inbox = np.zeros(2)
    if comm.rank == 0:
        comm.Send(np.arange(2), 1)  # here
    elif comm.rank == 1:
        comm.Mprobe(0).Recv(inbox)  # here


def a_derived_type_of_another_base(comm):
    """error dtype_mismatch"""
    column, table = MPI.FLOAT.Create_vector(2, 1, 2).Commit(), np.zeros((2, 2))
    comm.Bcast([table, 1, column])  # here


def types_differ_in_a_broadcast(comm):
    """error dtype_mismatch"""
    data = np.zeros(2) if comm.rank else np.arange(2)
    comm.Bcast(data)  # here


def an_array_is_taken_for_an_object(comm):
    """error dtype_mismatch"""
    if comm.rank == 0:
        comm.Send(np.ones(2), 1)  # here
    elif comm.rank == 1:
        with suppress(Exception):
            comm.recv(source=0)  # here


def an_object_too_large_for_irecv(comm):
    """error count_mismatch"""
    if comm.rank == 0:
        comm.send(bytes(200), 1)  # here
    elif comm.rank == 1:
        with suppress(MPI.Exception):
            comm.irecv(bytearray(100), source=0).wait()  # here


def a_count_beyond_the_array(comm):
    """error count_mismatch"""
    inbox = np.zeros(2)
    if comm.rank == 0:
        comm.Send(np.ones(2), 1)
    elif comm.rank == 1:
        comm.Recv([inbox, 3, MPI.DOUBLE], 0, status=MPI.Status())  # here


def a_short_message_goes_unnoticed(comm):
    """warning count_mismatch"""
    inbox = np.zeros(3)
    if comm.rank == 0:
        comm.Send(np.ones(2), 1)  # here
    elif comm.rank == 1:
        comm.Recv(inbox, 0)  # here


def a_persistent_send_is_changed(comm):
    """error send_buffer_changed"""
    data = np.zeros(2)
    request = (comm.Send_init if comm.rank else comm.Recv_init)(data, 1 - comm.rank % 2)
    if comm.rank < 2:
        request.Start()
        if comm.rank:
            data[0] = 5  # here
        request.Wait()
    request.Free()


def a_library_changes_a_send(comm):
    """error send_buffer_changed"""
    data, total = np.zeros(2), np.zeros(2)
    request = comm.Iallreduce(data, total)  # here
    np.put(data, 0, 1)
    request.Wait()  # here


def one_array_on_both_sides(comm):
    """error send_buffer_changed"""
    data = np.zeros(4)
    comm.Sendrecv(data[:3], (comm.rank + 1) % 3, recvbuf=data[1:])  # here


def a_whole_number_is_compared_too_soon(comm):
    """error receive_buffer_used"""
    flags = {"stop": np.zeros(1, int)}
    request = comm.Ibcast(flags["stop"])  # here
    if flags["stop"][0] > 0:  # here
        pass
    request.Wait()


def a_loop_begins_too_soon(comm):
    """error receive_buffer_used"""
    inbox, total = np.zeros(2), 0
    request = comm.Iallreduce(MPI.IN_PLACE, inbox)  # here
    for value in inbox:  # here
        total += value
    request.Wait()


def a_comprehension_reads_the_halo(comm):
    """error receive_buffer_used"""
    row = np.zeros(5)
    request = comm.Ibcast(row[-1:])  # here
    means = [(row[i - 1] + row[i + 1]) / 2 for i in range(1, len(row) - 1)]  # here
    return request.Wait(), means


def a_filtered_comprehension_reads_the_halo(comm):
    """error receive_buffer_used"""
    row = np.zeros(4)
    request = comm.Ibcast(row[-2:])  # here
    even = [row[i] for i in range(4) if i % 2 == 0]  # here
    return request.Wait(), even


def a_filter_reads_the_halo(comm):
    """error receive_buffer_used"""
    row = np.zeros(4)
    request = comm.Ibcast(row[-1:])  # here
    warm = [i for i in range(4) if row[i] > 0.5]  # here
    return request.Wait(), warm


def a_one_line_function_reads_too_soon(comm):
    """error receive_buffer_used"""

    def total(values): return values.sum()  # fmt: skip  # here

    inbox = np.zeros(2)
    request = comm.Ibcast(inbox)  # here
    total(inbox)
    request.Wait()


def a_generator_is_summed_too_soon(comm):
    """error receive_buffer_used"""
    inbox = np.zeros(2)
    request = comm.Ibcast(inbox)  # here
    total = sum(value * value for value in inbox)  # here
    return request.Wait(), total


def one_inbox_for_two_arrays(comm):
    """error receive_buffer_used"""
    inbox = np.zeros(2)
    requests = [comm.Irecv(inbox, (comm.rank - 1) % 3) for _ in range(2)]  # here
    requests += [comm.Isend(np.ones(2), (comm.rank + 1) % 3) for _ in range(2)]
    MPI.Request.Waitall(requests)


def a_benchmark_drops_its_bytes(comm):
    """warning receive_buffer_used"""
    inbox = bytearray(2)
    requests = [comm.Irecv(inbox, (comm.rank - 1) % 3) for _ in range(2)]  # here
    requests += [comm.Isend(b"ab", (comm.rank + 1) % 3) for _ in range(2)]
    MPI.Request.Waitall(requests)


def a_halo_is_read_too_soon(comm):
    """error receive_buffer_used"""

    def smooth(rows):
        return rows[:-2] + rows[2:]  # here

    strip = np.zeros((4, 3))
    requests = [comm.Irecv(strip[0], (comm.rank - 1) % 3)]  # here
    requests.append(comm.Isend(strip[-2], (comm.rank + 1) % 3))
    smooth(strip)
    MPI.Request.Waitall(requests)


def a_row_crosses_a_column(comm):
    """error receive_buffer_used"""
    column, table = MPI.DOUBLE.Create_vector(2, 1, 2).Commit(), np.zeros((2, 2))
    if comm.rank:
        comm.Send(np.ones(2), 0)
    else:
        first = comm.Irecv([table, 1, column], 1)  # here
        second = comm.Irecv(table[1], 2)  # here
        MPI.Request.Waitall([first, second])


def gathered_parts_overlap(comm):
    """error receive_buffer_used"""
    whole = np.zeros(6)
    comm.Gatherv(np.ones(2), [whole, [2, 2, 2], [0, 1, 4], MPI.DOUBLE])  # here


def receives_into_a_list_index(comm):
    """error receive_into_temporary"""
    table = np.zeros(4)
    request = comm.Irecv(table[[0, 2]], (comm.rank - 1) % 3)  # here
    comm.Send(np.ones(2), (comm.rank + 1) % 3)
    request.Wait()


def a_named_copy_is_never_put_back(comm):
    """warning receive_into_temporary"""
    table = np.zeros((2, 2))
    forgotten = table[:, 0].copy()
    comm.Bcast(forgotten)  # here


def a_named_list_index_is_never_put_back(comm):
    """warning receive_into_temporary"""
    table = np.zeros(4)
    picked_out = table[[0, 2]]
    comm.Bcast(picked_out)  # here


def a_persistent_request_is_left(comm):
    """error request_never_finished"""
    if comm.rank == 0:
        comm.Send_init(np.ones(1), 1).Start()  # here
    elif comm.rank == 1:
        inbox = np.zeros(1)
        comm.Recv(inbox, 0)


def one_seed_from_the_root(comm):
    """warning same_random_stream"""
    steps = random.Random(comm.bcast(7))  # here
    comm.gather((comm.rank, steps.random()))  # here


def a_field_of_a_record_is_read_early(comm):
    """error receive_buffer_used"""
    particles = np.zeros(2, [("x", "f8"), ("v", "f8")])
    request = comm.Ibcast([particles, MPI.BYTE])  # here
    position = particles[1]["x"]  # here
    request.Wait()
    return position


def more_records_than_the_array_has(comm):
    """error count_mismatch"""
    record = MPI.Datatype.Create_struct([1, 1], [0, 8], [MPI.DOUBLE] * 2).Commit()
    inbox = np.zeros(2)
    if comm.rank == 0:
        comm.Send(np.ones(2), 1)
    elif comm.rank == 1:
        comm.Recv([inbox, 2, record], 0, status=MPI.Status())  # here


for function in list(globals().values()):
    if getattr(function, "__module__", "") == __name__:
        function(MPI.COMM_WORLD.Dup())
        MPI.COMM_WORLD.Barrier()
