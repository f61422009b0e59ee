"""Says in plain words why a call did not come back."""

import re
from pathlib import Path

from pilab.base.reading import read_source
from pilab.base.units import MEGABYTE
from pilab.checks.sandbox.children import Fault
from pilab.checks.sandbox.limits import MEMORY_BYTES, Breach
from pilab.checks.sandbox.worker import Raised
from pilab.checks.saving import odd_space_in

GUARD = 'Code that is only for running the file belongs under `if __name__ == "__main__":`.'
TOO_MUCH_MEMORY = "An array or list is far too large, or grows in a loop that does not end."
UNPRINTABLE = "invalid non-printable character"
USES_INPUT = (
    "The code waits for typing, as input() does. Nobody types during a check: use the arguments."
)

LIKELY_CAUSES = {
    "SyntaxError": "Python cannot read the file. Look at that line and the one above it "
    "for a missing bracket, colon or quote, or uneven indentation.",
    "NotImplementedError": "The TODO is not done yet. Replace that line with your code.",
    "SystemExit": "The code calls sys.exit() or exit(). Return a value instead.",
    "EOFError": USES_INPUT,
    "MemoryError": TOO_MUCH_MEMORY,
    "NameError": "A name is misspelled, not yet set or not imported, or is text that needs quotes.",
    "UnboundLocalError": "A variable is set in one branch of an `if`, and used after another.",
    "ModuleNotFoundError": "The import is misspelled, or names a package or file that is not "
    "installed. An answer needs only what its starter and its page mention.",
    "LockNeverReleased": "A lock was taken and never released. Is there a `return` or an error "
    "between acquire() and release()? `with lock:` releases the lock however the block ends.",
    "RecursionError": "A function calls itself and never reaches the case that stops it.",
    "IndexError": "An index is past the end. The last of n items is number n - 1.",
    "TypeError": "A value is not of the kind that this line needs (None, perhaps), "
    "or a function is given the wrong arguments.",
}

NO_ITEMS = "is an empty sequence|argument is empty|zero-size array"
# Mistakes that an exception's own words show. These come before the causes above.
CAUSES_BY_MESSAGE = {
    "'float' object cannot be interpreted as an integer": "A whole number is needed here. "
    "`/` always gives a float, and `//` gives a whole number.",
    UNPRINTABLE: "That line holds a character that cannot be seen. Type the line again.",
    "invalid character '": "Python does not know that character. Text copied from a web page or "
    "a word processor has curly quotes and long dashes: retype them.",
    "inconsistent use of tabs": "Some lines are indented with tabs and some with spaces. "
    "Retype the indentation of that block with spaces.",
    "(?i)message truncated": "The message has more bytes than the room made for it. With arrays, "
    "compare their lengths and dtypes. irecv has room for 32 kB; recv takes any size.",
    "not contiguous": "A column, or another view with gaps, cannot be a buffer. "
    "Give MPI a copy, made with .copy(). To receive, use an array of its own.",
    "name 'profile'": "@profile needs `from line_profiler import profile` at the top of the file.",
    "GlobalProfiler.__call__": "Write @profile with no brackets after it.",
    "truth value of an array": "`if`, `and`, `or` and Python's own max() and min() test one "
    "value at a time, and this is a whole array. "
    "Loop over it, or use np.max, np.count_nonzero, np.where, np.array_equal or &.",
    NO_ITEMS: "There is nothing to choose from: this list or array has no items.",
    "Cannot cast ufunc": "The array's kind of number cannot hold that result, such as -1 in an "
    "unsigned array, or a fraction in a whole one. Make it with another dtype.",
    r"bitwise_xor|for \^": "In Python a power is written **, not ^.",
    r"all\w+\(\) .*keyword argument 'root'": "Every rank gets this call's result: it has no root.",
    "only integer scalar arrays|0-dimensional arrays|length-1 arrays": "An array is used where one "
    "number belongs, as in math.sqrt (use np.sqrt), or in place of a rank or a tag "
    "(name the arguments: recvbuf=...).",
    "Inconsistent arguments to collective|mismatch in send count": "The ranks, or the two arrays, "
    "disagree about the size or dtype of this call's data.",
    "Can't (pickle|get) (local|<function)": "A pool can send a worker only a function that has a "
    "name at the top level of a file: not a lambda, and not one defined inside another.",
    "unhashable type": "A list, dictionary or array cannot be a key, a member of a set, or an "
    "argument of a @cache function. Use a tuple.",
    "chunksize must be": "A chunk cannot be empty, however few the items are.",
    "'int' object is not iterable": "There is one number where several are needed. "
    "A tuple of one needs its comma: (n,).",
}
EMPTY_SHARE = "A rank's share is empty when there are more ranks than pieces of work."
NONE_ON_A_RANK = (
    "A value is None on this rank. Only the root has the data before a bcast or scatter, "
    "and only the root is given the result of a gather or reduce. exscan gives rank 0 None."
)


def explain(fault: Fault, path: Path, ranks: int | None) -> tuple[str, str]:
    """Say what happened, and its likely cause."""
    path /= fault.module
    source = read_source(path).split("\n") if path.is_file() else []
    places = {
        rank: f"{path.name}, line {line}: {source[line - 1].strip()[:150]}"
        for rank, line in fault.lines.items()
        if line and line <= len(source)
    }
    if isinstance(fault.cause, Raised):
        happened, cause = _exception(fault.cause, path, ranks)
        if UNPRINTABLE in fault.cause.message and (line := fault.cause.line):
            cause = odd_space_in("".join(source[line - 1 : line]), path.name, line) or cause
    else:
        happened, cause = _breach(fault.cause, ranks, list(places.values()))
        if fault.loading and fault.cause is Breach.TIME:
            cause = GUARD
        elif ranks and fault.cause is Breach.TIME and len(fault.lines) < ranks:
            done = [str(rank) for rank in range(ranks) if rank not in fault.lines]
            happened += f"\nhad returned already: rank {', '.join(done)}"
    for rank, place in places.items():
        happened += f"\nrank {rank} at {place}" if ranks else f"\nat {place}"
    if fault.cause is Breach.TIME and not any(fault.lines.values()):
        happened += "\nin the check's own code, outside your file"
        cause = ""
    return happened, cause


def _exception(raised: Raised, path: Path, ranks: int | None) -> tuple[str, str]:
    if raised.kind == "MissingName":
        return (
            f"{path.name} has nothing named {raised.message}",
            "It was renamed, deleted or indented. The checks need the starter's names; "
            "`pilab reset` brings the starter back and keeps a copy of your file.",
        )
    if raised.kind == "Unreadable":
        return f"a {raised.message}, which the checks cannot read", "Return plain numbers or lists."
    happened = f"{raised.kind}: {raised.message}".removesuffix(": ")
    for pattern, cause in CAUSES_BY_MESSAGE.items():
        if raised.line and re.search(pattern, raised.message):
            return happened, f"{cause} {EMPTY_SHARE}" if ranks and pattern == NO_ITEMS else cause
    if ranks and raised.line and "NoneType" in raised.message:
        return happened, NONE_ON_A_RANK
    if raised.line is None and raised.kind not in ("SyntaxError", "MemoryError"):
        return (
            f"something that the check could not use ({happened})",
            "A function takes other arguments than the starter's did, "
            "or returns another kind of value than the task asks for.",
        )
    cause = LIKELY_CAUSES.get(raised.kind, "")
    if raised.kind == "IndexError" and not re.search("out of (range|bounds)", raised.message):
        cause = ""
    if raised.loading and raised.kind in ("SystemExit", "EOFError", "IndexError"):
        cause += f" {GUARD}"
    return happened, cause


def _breach(breach: Breach, ranks: int | None, places: list[str]) -> tuple[str, str]:
    if breach is Breach.TIME and ranks:
        happened = "no answer in time, so the ranks were stopped"
        return happened, (
            "A deadlock, if those lines wait for other ranks: every receive needs a matching "
            "send, and every rank must make each collective call. Otherwise, an endless loop."
        )
    too_slow = "An endless loop, a wait for something that never comes, or far too much work."
    if any(re.search(r"(?<![.\w])(sum|min|max)\(", place) for place in places):
        too_slow += " Python's own sum(), min() and max() are slow on a large array."
    return {
        Breach.TIME: ("no answer in time, so the code was stopped", too_slow),
        Breach.GROWTH: (
            "no answer in time, and its memory was still growing, so the code was stopped",
            TOO_MUCH_MEMORY,
        ),
        Breach.MEMORY: (
            f"over {MEMORY_BYTES // MEGABYTE} MB of memory in use, so the code was stopped",
            TOO_MUCH_MEMORY,
        ),
        Breach.OUTPUT: (
            "too much output (over 1 MB), so the code was stopped",
            "A print() is inside a long or endless loop.",
        ),
        Breach.REPLY: ("a result of over 50 MB", "It returns all of the data, not the summary."),
        Breach.DIED: (
            "no answer: Python itself ended",
            "The code calls os._exit() or Abort(), crashes a library, or ran out of memory.",
        ),
    }[breach]
