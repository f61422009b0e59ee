import numpy as np

from pilab.checks import either_side, same, seeded, strictly, values_of, within_the_rules

RANKS = 3


def settle(module, comm, changes, tolerance, most_steps):
    """changes[rank] holds what that rank's advance() returns at each step."""
    taken = []

    def advance():
        mine = changes[comm.rank]
        taken.append(np.array(mine[min(len(taken), len(mine) - 1)], dtype=float))
        return taken[-1]

    def action(strict):
        return module.settle(strict, advance, tolerance, most_steps), len(taken)

    return strictly(module, comm, action, len(changes))


def called(changes, tolerance, most_steps):
    ranks = "; ".join(
        f"on rank {rank}, {' then '.join(map(str, mine))}" for rank, mine in enumerate(changes)
    )
    return (
        f"settle(comm, advance, {tolerance}, {most_steps}), where advance() gives: {ranks}; "
        f"with comm.size {len(changes)}, in a job"
    )


def still_changing(changes, tolerance, step):
    for rank, mine in enumerate(changes):
        for change in np.ravel(mine[step - 1] if 0 < step <= len(mine) else []):
            if abs(change) >= tolerance:
                return f"In step {step}, a cell of rank {rank} still changed by {change}."
    return ""


def compare(learner, cases, mistake=None, cause=""):
    def judge(result, right, changes, tolerance, _):
        result = within_the_rules(result)
        returned, taken = map(list, zip(*result.value, strict=True))
        steps = values_of(right)[0][0]
        expected, got = f"{steps} on every rank", f"{returned}, by rank"
        apart = (
            "The ranks stop at different steps. On a real plate, those that continue would hang."
        )
        result.expect(len(set(taken)) == 1, expected, apart, got)
        miscounted = f"It called advance() {taken[0]} times."
        result.expect(same(returned, taken), expected, miscounted, got)
        known = cause if taken[0] == mistake else ""
        if taken[0] < steps:
            known = known or still_changing(changes, tolerance, taken[0])
        result.expect(taken[0] == steps, expected, known, got)

    learner.compare(settle, cases, ranks=RANKS, called=called, judge=judge, seconds=1)


def test_all_go_on_until_the_last_has_settled(learner):
    changes = [[[0.0], [0.0], [0.0]], [[9.0], [0.0], [0.0]], [[9.0], [5.0], [0.0]]]
    compare(learner, [(changes, 1.0, 9)], 1, "It stops as soon as one rank has settled.")


def test_cooling_is_change_too(learner):
    changes = [[[-5.0, 0.0], [0.0, 0.0]], [[0.0], [0.0]]]
    compare(learner, [(changes, 1.0, 9)], 1, "A cell changed by -5, which is a change of 5.")


def test_a_rank_may_have_no_rows(learner):
    compare(learner, [([[[3.0], [0.5]], [[], []]], 1.0, 9)])


def test_the_changes_may_be_a_table(learner):
    settled = [[0.0, 0.0], [0.0, 0.0]]
    changes = [[[[0.0, 0.0], [0.0, 3.0]], settled], [settled]]
    compare(learner, [(changes, 1.0, 9)], 1, "A cell in the second row changed by 3.")


def test_small_changes_do_not_add_up(learner):
    cell, row = [[0.75], [0.0]], [[0.75, 0.75], [0.0, 0.0]]
    cause = "No cell changed by 1, but their sum did. With no `op`, allreduce adds."
    compare(learner, [([cell, cell], 1.0, 9)], 2, cause)
    cause = "One rank's changes are combined, as by a sum or a norm. Judge each cell alone."
    compare(learner, [([row, cell], 1.0, 9)], 2, cause)
    table = [[[0.75, 0.75], [0.75, 0.75]], [[0.0, 0.0], [0.0, 0.0]]]
    cause = "No cell changed by 1, but a row or a column did in all. Judge each cell alone."
    compare(learner, [([table, table], 1.0, 9)], 2, cause)


def test_a_change_may_be_very_near_the_tolerance(learner):
    sides = either_side(lambda change: change < 0.1, 0, 1, gap=1e-10)
    near = [sign * change for change in sides for sign in (1, -1)]
    cause = "That change is just under the tolerance. Is it rounded, or sent as a float32?"
    compare(learner, [([[[0.0], [0.0]], [[change], [0.0]]], 0.1, 9) for change in near], 2, cause)


def test_the_tolerance_may_be_tiny(learner):
    cause = "A tiny change is taken for none. np.isclose and rounding do that: use < alone."
    compare(learner, [([[[0.0], [0.0]], [[3e-12], [0.0]]], 1e-12, 9)], 1, cause)


def some_changes(random, size):
    tolerance, values = random.choice([1.0, 0.001]), [0, 0, 0.75, -0.75, 0.75, 0.5, 1, -1, -1.25]
    changes = [
        [[tolerance * random.choice(values) for _ in range(cells)] for _ in range(3)]
        + [[0] * cells]
        for cells in random.choices([1, 2], k=1 + size % RANKS)
    ]
    return changes, tolerance, random.choice([1, 2, 5, 5, 5])


def test_many_other_plates(learner):
    compare(learner, seeded(some_changes, 30))
