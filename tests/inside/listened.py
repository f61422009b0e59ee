"""One rank, under an interceptor. Each function checks one thing, and its name is printed."""

import atexit
import sys
import traceback

import numpy as np
from mpi4py import MPI

from pilab.inside.mpi.catalogue import methods_of
from pilab.inside.mpi.communicators import Communicators
from pilab.inside.mpi.interceptor import Interceptor, mpi_call_in, unheard

catalogue = list(methods_of(MPI))
interceptor, comm = Interceptor(MPI), MPI.COMM_WORLD


class Handles:
    def __init__(self, handle):
        self.handle = handle

    def handler(self, method, proceed):
        return lambda call: self.handle(call, proceed)


def listening(handle):
    return interceptor.listening(Handles(handle))


def check_every_method_that_names_a_peer_or_a_buffer_is_catalogued():
    listed = {(each.owner, each.name) for each in catalogue}
    for owner in (MPI.Comm, MPI.Intracomm, MPI.Intercomm, MPI.Topocomm, MPI.Cartcomm):
        for name, member in vars(owner).items():
            code = getattr(getattr(member, "__wrapped__", member), "__code__", None)
            if code and {"dest", "source", "root", "sendbuf", "sendobj"} & set(code.co_varnames):
                assert (owner, name) in listed, name
    assert len(listed) == len(catalogue) and all(each.parameters is not None for each in catalogue)


def check_listeners_nest_and_see_arguments_however_they_are_passed():
    seen, sendrecv = [], comm.sendrecv

    def named(name):
        def handle(call, proceed):
            seen.append((name, call["dest"], call["sendtag"], call.frame.f_code))
            seen.append((name, result := proceed(call)))
            return result

        return listening(handle)

    with named("outer"), named("inner"):
        sendrecv("hello", dest=0)
    sendrecv("unheard", 0)
    here = sys._getframe().f_code
    assert seen[:2] == [("outer", 0, 0, here), ("inner", 0, 0, here)]
    assert seen[2:] == [("inner", "hello"), ("outer", "hello")]


def check_a_listener_can_substitute_a_call_and_its_arguments():
    def synchronous(call, proceed):
        call.function, call["obj"] = unheard(MPI.Comm.issend), "other"
        return proceed(call)

    with listening(synchronous):
        request = comm.isend("first", 0)
    assert not request.Test() and comm.recv() == "other"
    request.Wait()


def check_every_wait_and_test_tells_which_requests_it_completed():
    completed, data = [], np.zeros(1)

    def note(call, proceed):
        result = proceed(call)
        if call.method.completes_requests:
            completed.extend(id(call.requests[index]) for index in call.completed(result))
        return result

    names = {each.name for each in catalogue if each.completes_requests}
    assert len(names) == 16
    for name in names:
        request, completed[:] = comm.Recv_init(data, 0), []
        request.Start()
        given = request if name.lower() in ("wait", "test") else [MPI.REQUEST_NULL, request]
        with listening(note):
            if name.lower().startswith("test"):
                getattr(MPI.Request, name)(given)
                assert not completed, name
            comm.Ssend(np.ones(1), 0)
            getattr(MPI.Request, name)(given)
        assert completed.count(id(request)) == 1, name
        request.Free()


def check_derived_communicators_are_known_and_keep_their_type():
    known = Communicators(MPI)
    known.add_world()
    with interceptor.listening(known):
        grid, (copy, request) = comm.Split().Create_cart([1]), comm.Idup()
        assert comm.Split(MPI.UNDEFINED) == MPI.COMM_NULL
    request.Wait()
    members = [known.by_handle[each.handle] for each in (comm, grid, copy)]
    assert [list(each.ranks) for each in members] == [[0]] * 3
    assert len({each.name for each in members}) == 3 and type(grid) is MPI.Cartcomm


def check_a_stack_names_the_call():
    def stack(call, proceed):
        return [(each.filename, each.name, 0) for each in reversed(traceback.extract_stack())]

    with listening(stack):
        assert mpi_call_in(comm.Barrier()) == "Barrier"
    assert mpi_call_in(stack(None, None)) is None


def check_a_call_needs_no_python_caller():
    atexit.register(comm.Barrier)


if __name__ == "__main__":
    for name, check in list(globals().items()):
        if name.startswith("check_"):
            check()
            print(name)
