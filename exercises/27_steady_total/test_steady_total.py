import math
import pickle
from contextlib import suppress

import numpy as np

CALL = "total(comm, values) for a ledger of 3000 entries"
DEALS = ["in stretches", "like cards", "shuffled", "all to the last rank", "to a rank on its own"]


def ledger(seed):
    generator = np.random.default_rng(seed)
    credits = generator.uniform(0, 1e6, 1000)
    return np.concatenate([credits, generator.random(1000), -credits]).tolist()


def every_deal(module, comm, values):
    shuffled = np.random.default_rng(0).permutation(values).tolist()
    return [
        module.total(comm, values[1000 * comm.rank : 1000 * (comm.rank + 1)]),
        module.total(comm, values[comm.rank :: 3]),
        module.total(comm, shuffled[comm.rank :: 3]),
        module.total(comm, list(values) if comm.rank == 2 else []),
        module.total(comm.Split(comm.rank), list(values)),
    ]


def bytes_passed(module, comm, values):
    sizes = []

    class Metered:
        def __getattr__(self, name):
            def call(*arguments, **keywords):
                for argument in (*arguments, *keywords.values()):
                    with suppress(Exception):  # not data, but an operation or a status
                        sizes.append(len(pickle.dumps(argument)))
                return real(*arguments, **keywords)

            real = getattr(comm, name)
            return call if callable(real) else real

    module.total(Metered(), values[comm.rank :: 3])
    return sum(sizes)


def totals(learner, seed):
    result = learner.probe_on_ranks(3, CALL, every_deal, ledger(seed))
    result.expect(
        all(isinstance(total, float) for deals in result.value for total in deals),
        "a float from every rank",
        "Every rank needs the total, not only the root, and as a float.",
        got=", ".join(f"rank {rank}: {deals[0]!r:.40}" for rank, deals in enumerate(result.value)),
    )
    return result


def test_the_total_is_the_same_however_the_values_are_dealt(learner):
    for seed in (1, 2):
        result = totals(learner, seed)
        first = result.value[0][0]
        result.expect(
            all(deals[0] == first for deals in result.value),
            "the same total on every rank",
            "Each rank must combine what all of the ranks hold, in the same way.",
            got=str([deals[0] for deals in result.value]),
        )
        for deal, total in zip(DEALS, result.value[0], strict=True):
            result.expect(
                total == first,
                "the same total, to the last bit",
                "A subtotal is rounded somewhere, and what is in it depends on the dealing.",
                got=f"{first} when dealt {DEALS[0]}, but {total} when dealt {deal}",
            )


def test_the_total_is_accurate(learner):
    for seed in (1, 2):
        result, exact = totals(learner, seed), math.fsum(ledger(seed))
        error = abs(result.value[0][0] - exact)
        result.expect(
            error <= 1e-10,
            f"{exact}, to within 1e-10",
            "Too much is rounded away: is the unit too coarse, or the total itself rounded?"
            if error < 100
            else "That is far out. Did a NumPy integer overflow, or is the total still in units?",
            got=f"{result.value[0][0]}, which is out by {error:.1e}",
        )


def test_equal_entries_are_added_accurately_too(learner):
    cause = "Equal entries all round the same way, so their errors add up. Is the unit fine enough?"
    for entry in (0.01, 1 / 30):
        called = f"total(comm, values) for 9999 entries of {entry}"
        result = learner.probe_on_ranks(
            3, called, lambda module, comm, values: module.total(comm, values), [entry] * 3333
        )
        exact = math.fsum([entry] * 9999)
        error = abs(result.value[0] - exact)
        got = f"{result.value[0]}, which is out by {error:.1e}"
        result.expect(error <= 1e-10, f"{exact}, to within 1e-10", cause, got)


def test_little_is_sent(learner):
    passed = learner.probe_on_ranks(3, CALL, bytes_passed, ledger(1))
    passed.expect(
        max(passed.value) <= 2000,
        "at most 2000 bytes from each rank",
        "The values themselves are being sent. Let each rank boil its own down to one number.",
        got=f"a rank passed {max(passed.value):,} bytes to MPI",
    )
