"""The rules for an array that is lent to MPI: from a call until its wait, it is MPI's."""

import array
import bisect
import itertools
import sys
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import FrameType, ModuleType
from typing import Any

from pilab.inside.mpi.calls import Call
from pilab.inside.verify.arguments import Buffer
from pilab.inside.verify.events import BrokenRule, CodeSite, Note, Rule
from pilab.inside.verify.layouts import Stretch
from pilab.inside.verify.operations import Work
from pilab.inside.verify.sites import Sites
from pilab.inside.verify.temporaries import Temporaries, chain_of, has_no_name, rule_for
from pilab.inside.verify.uses import UseWatcher, stretches_of

MOST_COMPARED = 100  # of the latest loans, against a new buffer
CLOSE_LOOKS = 20  # at the first calls of each line, for the checks that are slow


@dataclass(slots=True, eq=False)
class Loan:
    """One buffer of a request."""

    site: CodeSite
    is_filled: bool
    stretches: list[Stretch]
    array: Any  # mpi4py does not keep every array alive, and a checksum must not outlive it.
    held: int  # how many references to it mpi4py has
    is_suspect: bool  # whether it may still turn out that the program has none
    checksum: int = 0


def overlap(few: Sequence[Stretch], others: Sequence[Stretch]) -> bool:
    """Say whether two sorted lists of stretches have a byte in common."""
    if len(few) > len(others):
        few, others = others, few
    for start, end in few:
        before = bisect.bisect_left(others, (end,))
        if before and others[before - 1][1] > start:
            return True
    return False


class Loans:
    """Checks each buffer as it is given to MPI, while MPI has it, and as it comes back."""

    def __init__(self, mpi: ModuleType, sites: Sites, note: Note) -> None:
        self.mpi, self._note = mpi, note
        self._lent: dict[Loan, None] = {}
        self._calls: Counter[CodeSite] = Counter()
        self._reported: set[tuple[Rule, CodeSite]] = set()
        self._temporaries = Temporaries(self._report)
        self._watcher = UseWatcher(sites, self._touched, self._used)

    def _report(self, rule: Rule, *sites: CodeSite, details: Sequence[str] = ()) -> None:
        if (rule, sites[0]) not in self._reported:
            self._reported.add((rule, sites[0]))
            self._note(BrokenRule(rule, sites, details))

    def _is_new(self, site: CodeSite) -> bool:
        return self._calls[site] <= CLOSE_LOOKS

    def _stretches(self, buffer: Buffer | None, site: CodeSite) -> list[Stretch]:
        if buffer is None or not (buffer.is_solid or self._is_new(site)):
            return []
        # A checksum must not follow a count that is too large into memory that is not there.
        return [] if _overruns(buffer) else buffer.stretches()

    def check(self, work: Work, site: CodeSite, call: Call) -> None:
        """Check a call's buffers against their own arrays, each other and those that are lent."""
        self._calls[site] += 1
        for buffer in filter(None, (work.read, work.filled)):
            self._check_description(buffer, site)
            buffer.references = sys.getrefcount(buffer.array)
        if call.method.is_persistent or not (self._lent or self._is_new(site)):
            return
        read, filled = self._stretches(work.read, site), self._stretches(work.filled, site)
        if overlap(read, filled):
            self._report("sends_what_it_fills", site)
        if any(first[1] > second[0] for first, second in itertools.pairwise(filled)):
            self._report("receives_overlap", site)
        if call.method.pickles and self._sends_its_object(call):
            read = stretches_of(call.get(call.method.parameter("obj", "sendobj")))
        self._check_against_lent(read, False, site)
        is_raw = work.filled is not None and not work.filled.layout.types
        self._check_against_lent(filled, True, site, is_raw=is_raw)

    def _sends_its_object(self, call: Call) -> bool:
        if call.method.name in ("bcast", "scatter"):
            return bool(call["root"] == call.args[0].rank)
        return bool(call["dest"] != self.mpi.PROC_NULL)

    def _check_description(self, buffer: Buffer, site: CodeSite) -> None:
        own, told = buffer.own.types if buffer.own else (), buffer.layout.types
        if own != told and own and len(told) == 1 and not _may_stand_for(told[0], own[0]):
            self._report("wrong_type", site, details=[own[0], told[0]])
        elif _overruns(buffer) and not _may_join_arrays(buffer):
            lengths = (size // buffer.layout.item for size in (buffer.length, buffer.reach))
            self._report("too_short", site, details=[f"{length:,}" for length in lengths])

    def _overlapping(self, stretches: Sequence[Stretch]) -> Iterator[Loan]:
        for loan in list(itertools.islice(reversed(self._lent), MOST_COMPARED)):
            if overlap(stretches, loan.stretches):
                yield loan

    def _check_against_lent(
        self, stretches: list[Stretch], fills: bool, *sites: CodeSite, is_raw: bool = False
    ) -> None:
        for loan in self._overlapping(stretches) if stretches else ():
            if loan.is_filled and is_raw and (loan.site, loan.stretches) == (*sites, stretches):
                self._report("bytes_overwritten", loan.site)
            elif loan.is_filled:
                rule: Rule = "receives_overlap" if fills else "sends_pending_receive"
                self._report(rule, loan.site, *sites)
            elif fills:
                self._report("receives_into_pending_send", loan.site, *sites)

    def filled_at_once(self, work: Work, site: CodeSite, frame: FrameType) -> None:
        if work.filled and work.filled.length and site.direct and self._is_new(site):
            self._temporaries.after_call(work.filled.array, site, frame)

    def of(self, work: Work, site: CodeSite, frame: FrameType) -> list[Loan]:
        """Describe the buffers of a new request."""
        loans = []
        for buffer in filter(None, (work.read, work.filled)):
            held = sys.getrefcount(buffer.array) - buffer.references
            is_filled = buffer is work.filled
            is_suspect = site.direct and self._is_new(site) and (is_filled or not held)
            if stretches := self._stretches(buffer, site):
                loans.append(Loan(site, is_filled, stretches, buffer.array, held, is_suspect))
                if is_suspect and is_filled:
                    self._temporaries.look_for_a_use(buffer.array, site, frame)
        return loans

    def lend(self, loans: Sequence[Loan], frame: FrameType) -> None:
        for loan in loans:
            self._lent[loan] = None
            if not loan.is_filled:
                loan.checksum = self._checksum(loan)
            if self._is_new(loan.site):
                self._watcher.watch(frame)

    def start_again(self, loans: Sequence[Loan], site: CodeSite, frame: FrameType) -> None:
        """Lend the buffers of a persistent request."""
        for loan in loans:
            self._calls[loan.site] += 1
            self._check_against_lent(loan.stretches, loan.is_filled, loan.site, site)
        self.lend(loans, frame)

    def before_wait(self, loans: Sequence[Loan], cancelling: bool) -> None:
        self._watcher.excuse_this_statement()
        for loan in loans:
            is_suspect, loan.is_suspect = loan.is_suspect and not cancelling, False
            if is_suspect and has_no_name(chain_of(loan.array), held=loan.held + 1):
                self._report(rule_for(loan.site) if loan.is_filled else "send_freed", loan.site)

    def take_back(self, loans: Sequence[Loan], wait: CodeSite | None) -> None:
        """End the loans. With no wait, the request was freed, and its end cannot be known."""
        for loan in loans:
            if wait and not loan.is_filled and self._checksum(loan) != loan.checksum:
                self._report("send_changed", loan.site, wait)
            self._lent.pop(loan, None)
        if not self._lent:
            self._watcher.stop()

    def finish(self) -> None:
        self._watcher.stop()

    def _checksum(self, loan: Loan) -> int:
        checksum = 0
        for start, end in loan.stretches:
            checksum = zlib.crc32(self.mpi.buffer.fromaddress(start, end - start), checksum)
        return checksum

    def _touched(self, value: Any) -> list[Loan]:
        return list(self._overlapping(stretches_of(value)))

    def _used(self, loan: Loan, site: CodeSite, writes: bool) -> None:
        if loan not in self._lent:
            return
        if loan.is_filled:
            self._report("receive_changed" if writes else "receive_read", loan.site, site)
        elif writes and self._checksum(loan) != loan.checksum:
            self._report("send_changed", loan.site, site)


def _overruns(buffer: Buffer) -> bool:
    """Say whether MPI would go past the end of the array that the buffer is a part of."""
    if buffer.reach <= buffer.length:
        return False
    if chain := chain_of(buffer.array):
        end: int = chain[-1].__array_interface__["data"][0] + chain[-1].nbytes
        return buffer.address + buffer.reach > end
    return isinstance(buffer.array, bytes | bytearray | array.array)


def _may_join_arrays(buffer: Buffer) -> bool:
    """Say whether one element may lead on to other arrays, by differences of addresses."""
    layout = buffer.layout
    return layout.by_address and layout.extent > buffer.length


def _may_stand_for(told: str, own: str) -> bool:
    """Say whether an array of one type may rightly travel as another.

    A sign changes no bit, bytes may hold anything, and a complex number is two floats. Not every
    MPI has a type for float16.
    """
    pair = {told.removeprefix("u"), own.removeprefix("u")}
    alike = ({"complex64", "float32"}, {"complex128", "float64"}, {"float16", "int16"})
    return len(pair) == 1 or "int8" in pair or pair in alike
