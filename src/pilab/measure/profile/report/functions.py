"""The rows of the table of functions: those that tell something which no other row does."""

from collections import defaultdict
from dataclasses import dataclass

from pilab.inside.profile.records import MPI_FILE
from pilab.measure.profile.report.costs import Costs, Function

# These are shares of the run: what a function took itself, and what it took through its calls.
LEAST_OWN_SHARE, LEAST_SHARE_WITH_CALLS = 0.03, 0.1


@dataclass(frozen=True)
class FunctionRow:
    """A function of the user's or of a library. Its seconds are added up over the processes."""

    file: str
    name: str
    own_seconds: float  # without the Python functions that it calls
    seconds: float


def function_rows(costs: Costs, most: int) -> list[FunctionRow]:
    """Return the costly functions, and the libraries' and the user's own that led to much time."""
    own: dict[Function, float] = defaultdict(float)
    whole: dict[Function, float] = defaultdict(float)
    chains: dict[tuple[Function, ...], float] = defaultdict(float)  # the user's, innermost first
    for sample in costs.work:
        functions = list(dict.fromkeys(line[:2] for line in sample.stack))
        own[functions[0]] += sample.seconds
        chains[tuple(each for each in functions if costs.owns(each[0]))] += sample.seconds
        for function in functions:
            whole[function] += sample.seconds

    least = LEAST_SHARE_WITH_CALLS * costs.total
    reasons = {each: own[each] for each in own if own[each] >= LEAST_OWN_SHARE * costs.total}
    leading = {each: seconds for each, seconds in costs.called.items() if seconds >= least}
    leading |= _callers(chains, set(reasons), least)
    reasons |= {each: max(seconds, own[each]) for each, seconds in leading.items()}
    listed = (each for each in reasons if each[1] != "<module>" and each[0] != MPI_FILE)
    kept = sorted(listed, key=lambda each: (-reasons[each], each))[:most]
    rows = (FunctionRow(*each, own[each], whole[each]) for each in kept)
    return sorted(rows, key=lambda row: (-row.seconds, row.own_seconds, row.name))


def _callers(
    chains: dict[tuple[Function, ...], float], listed: set[Function], least: float
) -> dict[Function, float]:
    """Return the user's functions with `least` seconds that no listed one under them accounts for.

    So a function that only passes its time on to another has no row.
    """
    found: dict[Function, float] = {}
    while True:
        seconds: dict[Function, float] = defaultdict(float)
        depth: dict[Function, float] = defaultdict(float)
        for chain, spent in chains.items():
            for at, function in enumerate(chain):
                if function in listed or function in found:
                    break
                seconds[function] += spent
                depth[function] += spent * (len(chain) - at)
        if not (enough := [each for each in seconds if seconds[each] >= least > 0]):
            return found
        innermost = max(enough, key=lambda each: depth[each] / seconds[each])
        found[innermost] = seconds[innermost]
