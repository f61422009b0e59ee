"""Finds ranks that draw the same random numbers, and then combine the same results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from pilab.base.text import ranks_named
from pilab.inside.verify.events import CodeSite, Draws
from pilab.verify.findings import Finding, on


def same_streams(draws: Mapping[int, Draws]) -> Iterator[Finding]:
    """Ranks may share a seed to make the same data. Then what they pass on differs."""
    sharing = defaultdict(list)
    for rank, each in draws.items():
        for stream in each.streams:
            sharing[stream].append(rank)
    for stream, ranks in sharing.items():
        # Rank 0 may only collect, so each rank is compared with the next, not with the first.
        alike: dict[int, list[CodeSite]] = {}
        for rank, following in zip(ranks, ranks[1:], strict=False):
            if sites := _alike(draws[rank], draws[following]):
                alike[rank] = alike[following] = sites
        if alike:
            yield Finding(
                "same_random_stream",
                "warning",
                f"{ranks_named(alike).capitalize()} draw the same random numbers, and then pass "
                "on the same values.",
                "They repeat each other's work, so the result is no better than one rank's.",
                "Give each rank a stream of its own. As the seed, use `[seed, comm.rank]` for "
                'NumPy, or `f"{seed} {comm.rank}"` for the random module.',
                tuple(p for r in alike for p in on(r, draws[r].streams[stream], *alike[r])),
            )


def _alike(mine: Draws, theirs: Draws) -> list[CodeSite]:
    """List the calls to which two ranks gave equal values, if at least half were equal."""
    sites, balance = [], 0
    for site, values in mine.passed_on.items():
        equal = [a == b for a, b in zip(values, theirs.passed_on.get(site, []), strict=False)]
        balance += equal.count(True) - equal.count(False)
        if any(equal):
            sites.append(site)
    return sites if balance >= 0 else []
