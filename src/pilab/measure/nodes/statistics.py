"""Which nodes are slow, which fade, and how small a difference the rounds could show.

A node is compared only with other nodes' speeds in the same round, which cancels whatever
slowed them all. Every interval comes from the sign test: timings have outliers, and no
particular distribution.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pilab.measure.nodes.survey import Survey

Values = NDArray[np.float64]

RISK = 0.01  # of naming any node of an even cluster as slow, shared among the nodes
POWER = 0.9  # the chance of seeing a difference that a run "could have seen"
# No two machines are exactly alike, and enough rounds would prove it. So a node must be shown
# to be slower by more than this.
LEAST_SLOWNESS = 0.01
LEAST_FADE = 0.05


@dataclass(frozen=True)
class JudgedNode:
    """One node's result. Ratios are to the others that are not slow, or None if it is alone."""

    name: str
    speed: float
    ratio: float | None
    interval: tuple[float, float] | None  # None with too few rounds
    slow: bool
    late_ratio: float | None  # its speed in the last third of the run over that in the first
    fading: bool


@dataclass(frozen=True)
class NodeFindings:
    nodes: list[JudgedNode]
    detectable: float | None  # the least share of speed that a node could not have lost unseen
    fading_tested: bool

    @property
    def slow(self) -> list[str]:
        return [each.name for each in self.nodes if each.slow]

    @property
    def fading(self) -> list[str]:
        return [each.name for each in self.nodes if each.fading]


def judge(survey: Survey) -> NodeFindings:
    logs = np.log([node.speeds for node in survey.nodes])
    count, rounds = logs.shape
    risk = RISK / count
    slow = _slow_nodes(logs, risk) if count > 1 else set()
    gaps = _gaps(logs, slow) if count > 1 else None
    third = rounds // 3
    nodes = []
    for index, node in enumerate(survey.nodes):
        gap = None if gaps is None else gaps[index]
        interval = None if gap is None else ratio_interval(gap, risk)
        # Separate Pis may all fade together, so each is held to its own start. Nodes on one
        # machine rise and fall with it, so only a fall against the others counts.
        course = gap if (node.shared or node.paced) and gap is not None else logs[index]
        change = course[rounds - third :] - course[:third]
        fade = ratio_interval(change, risk)
        nodes.append(
            JudgedNode(
                node.name,
                speed=float(np.median(node.speeds)),
                ratio=None if gap is None else math.exp(np.median(gap)),
                interval=interval,
                slow=index in slow,
                late_ratio=math.exp(np.median(change)) if third else None,
                fading=fade is not None and fade[1] < 1 - LEAST_FADE,
            )
        )
    detectable = None if gaps is None else _detectable(logs, risk)
    return NodeFindings(nodes, detectable, fading_tested=_exceptions(third, risk) >= 0)


def least_rounds(nodes: int) -> int:
    """The fewest rounds in which a node that loses them all has had more than bad luck."""
    return math.ceil(math.log2(nodes / RISK))


def ratio_interval(log_ratios: Values, risk: float) -> tuple[float, float] | None:
    """Bounds on the median ratio, each wrong with a chance of at most `risk`."""
    spare = _exceptions(len(log_ratios), risk)
    if spare < 0:
        return None
    ordered = np.sort(log_ratios)
    return math.exp(ordered[spare]), math.exp(ordered[-1 - spare])


def _slow_nodes(logs: Values, risk: float) -> set[int]:
    """Find the slow nodes, then compare the rest again: a very slow node can hide another."""
    slow: set[int] = set()
    while True:
        intervals = [ratio_interval(gap, risk) for gap in _gaps(logs, slow)]
        found = {
            i for i, bounds in enumerate(intervals) if bounds and bounds[1] < 1 - LEAST_SLOWNESS
        }
        if found <= slow:
            return slow
        slow |= found


def _gaps(logs: Values, slow: set[int]) -> Values:
    """For each node and round, the log of its speed over the median of the sound others'."""
    nodes = set(range(len(logs)))
    others = [list(nodes - slow - {index} or nodes - {index}) for index in range(len(logs))]
    typical: Values = np.array([np.median(logs[rows], axis=0) for rows in others])
    return logs - typical


@functools.cache
def _log_ways(rounds: int) -> Values:
    """The log of the number of ways to win 0, 1, 2... rounds, up to half. They overflow a float."""
    return np.array([math.log(math.comb(rounds, won)) for won in range(rounds // 2 + 1)])


def _at_most(rounds: int, chance: float) -> Values:
    """The binomial probability of winning at most 0, 1, 2... rounds, up to half of them."""
    won = np.arange(rounds // 2 + 1)
    logs = _log_ways(rounds) + won * math.log(chance) + (rounds - won) * math.log1p(-chance)
    return np.cumsum(np.exp(logs), dtype=np.float64)


def _exceptions(rounds: int, risk: float) -> int:
    """How many rounds a node may win and still be shown slow, or -1 with too few rounds."""
    return int(np.count_nonzero(_at_most(rounds, 0.5) <= risk)) - 1


def _detectable(logs: Values, risk: float) -> float | None:
    """Slow a node, with this run's noise, until it loses enough rounds nine times in ten."""
    rounds = logs.shape[1]
    spare = _exceptions(rounds, risk)
    if spare < 0:
        return None
    chances = np.linspace(0.5, 0.001, 500)
    wins = next(chance for chance in chances if _at_most(rounds, chance)[spare] >= POWER)
    levels = np.median(logs - logs.mean(axis=0), axis=1, keepdims=True)
    noise = _gaps(logs - levels, set())  # the gaps of this cluster, were it even
    return 1 - (1 - LEAST_SLOWNESS) * math.exp(-np.quantile(noise, 1 - wins))
