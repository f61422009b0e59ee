import numpy as np

from pilab.checks import LAYOUTS, View, as_typed, seeded, strictly, values_of, within_the_rules

RANKS = 4
BY_MEMORY = "The numbers went in the order of their memory, which in a.T is column by column."


def table_of(shape):
    return np.arange(shape[0] * shape[1]).reshape(shape) + 0.1


def deal(module, comm, size, shape, layout):
    table = View(table_of(shape), layout).array() if comm.rank == 0 else None
    return strictly(module, comm, lambda strict: module.deal_rows(strict, table, shape), size)


def dealt(size, shape, layout):
    table = View(table_of(shape), layout)
    return f"deal_rows(comm, {table}, {shape}) with comm.size {size}, in a job"


def collect(module, comm, size, shape, layout):
    mine = View(np.array_split(table_of(shape), size)[comm.rank % size], layout).array()
    return strictly(module, comm, lambda strict: module.collect_rows(strict, mine, shape), size)


def collected(size, shape, layout):
    table = as_typed(table_of(shape))
    call = f"collect_rows(comm, mine, {shape})"
    view = "" if layout == "plain" else f", each as a view ({layout})"
    return f"{call} on the shares of {table}{view}, with comm.size {size}, in a job"


def judge(result, right, size, shape, layout):
    got, right = within_the_rules(result), values_of(right)
    shapes, expected = (
        [getattr(each, "shape", each) for each in all] for all in (got.value, right)
    )
    got.expect(shapes == expected, f"by rank, the shapes {expected}", got=str(shapes))
    if layout == "transposed" and min(shape) > 1:
        by_memory = np.array_split(table_of(shape).T.reshape(shape), size)
        got.rule_out(by_memory, "the rows of the table as it is given", BY_MEMORY)
    cause = ""
    if shape[1] > 1 and size > 1 and right[1] is not None and len(right[1]):
        rows_before = len(right[0])
        if got.value[1][0, 0] == table_of(shape).flat[rows_before]:
            cause = "Rank 1's share starts too early, as if the counts were of rows, not numbers."
    got.expect_equal(right, cause, tolerance=0)


def compare(learner, probe, cases, judge=judge):
    called = dealt if probe is deal else collected
    learner.compare(probe, cases, ranks=RANKS, called=called, judge=judge, seconds=1)


def some_shapes(random, size):
    return 1 + size % RANKS, (random.randint(1, 9), random.randint(1, 3)), "plain"


SHAPES = [(3, (7, 2), "plain"), (4, (2, 3), "plain"), *seeded(some_shapes, 12, largest=11)]


def test_each_rank_gets_a_fair_share_of_the_rows(learner):
    compare(learner, deal, SHAPES)


def test_a_transposed_table_is_shared_by_its_rows(learner):
    compare(learner, deal, [(2, (3, 2), "transposed")])


def test_a_table_may_be_any_view(learner):
    compare(learner, deal, [(size, (4, 3), layout) for size in (1, 3) for layout in LAYOUTS[1:]])


def test_rows_are_collected_on_rank_0(learner):
    compare(learner, collect, SHAPES)


def test_the_rows_to_collect_may_be_any_view(learner):
    def in_order(result, right, size, shape, layout):
        got = within_the_rules(result)
        by_memory = [share.T.reshape(share.shape) for share in np.split(table_of(shape), size)]
        got.rule_out([np.vstack(by_memory), None], "the rows as they are given", BY_MEMORY)
        got.expect_equal(values_of(right), tolerance=0)

    for layout in LAYOUTS[1:]:
        compare(learner, collect, [(2, (4, 3), layout)], in_order)


def test_the_rows_are_not_pickled(learner):
    def unpickled(result, right, *case):
        judge(result, right, *case)
        pickled = max(conduct.pickled_bytes for conduct in result.value if conduct)
        cause = "Methods with a small first letter pickle. Use Scatterv and Gatherv."
        result.expect(pickled < 4000, "the rows sent as buffers", cause, f"{pickled} bytes pickled")

    for probe in (deal, collect):
        compare(learner, probe, [(3, (50, 200), "plain")], unpickled)
