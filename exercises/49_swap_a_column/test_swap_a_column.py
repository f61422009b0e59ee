import numpy as np

from pilab.checks import LAYOUTS, View, as_typed, seeded, strictly, values_of, within_the_rules

KINDS = [
    ("int64", 2**60),
    ("float32", 0.5),
    ("uint8", 1),
    ("float64", 0.1),
    ("int16", -300),
    ("complex128", 0.1j),
]


def swap(module, comm, tables, column):
    def action(strict):
        module.swap_column(strict, tables[comm.rank], column)
        return tables[comm.rank]

    return strictly(module, comm, action)


def called(tables, column):
    first, second = map(as_typed, tables)
    return (
        f"swap_column(comm, table, {column}), with the tables {first} and {second}, "
        "and every Send waiting for its Recv,"
    )


def judge(result, right, tables, column):
    after, right = within_the_rules(result), values_of(right)
    tables = [table.values if isinstance(table, View) else table for table in tables]
    if not np.array_equal(tables, right):
        cause = "The tables are unchanged. What arrives must be put into table[:, column]."
        if column == -1:  # Other columns have been swapped by now.
            cause = "A column of -1 is the last. As a slice, -1:0 is empty."
        after.rule_out(tables, "the columns swapped", cause, tolerance=0)
    for rank, (table, wanted) in enumerate(zip(after.value, right, strict=True)):
        cause = ""
        if np.array_equal(table, tables[rank]):
            cause = "This rank got its own column back, or did not keep the one that arrived."
        elif np.array_equal(
            table[:, column], wanted[:, column].real.astype(float).astype(table.dtype)
        ):
            cause = "The numbers travelled as floats, which cannot hold all of them."
        if np.array_equal(table[:, column], wanted[:, column]):
            cause = "That column is right, but another has changed."
        got = f"{table.tolist()} on rank {rank}"
        after.expect(np.array_equal(table, wanted), str(wanted.tolist()), cause, got)


def compare(learner, cases, judge=judge):
    learner.compare(swap, cases, ranks=2, called=called, judge=judge, seconds=1)


def test_a_column_of_floats_is_swapped(learner):
    compare(
        learner, [([np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([[5.0, 6.0], [7.0, 8.0]])], 1)]
    )


def some_tables(random, size):
    shape = (1 + size % 3, random.randint(1, 3))
    dtype, start = KINDS[size // 3]
    cells = [start + random.randrange(100) for _ in range(2 * shape[0] * shape[1])]
    return list(np.array(cells, dtype).reshape(2, *shape)), random.randrange(shape[1])


def test_other_shapes_and_kinds_of_number(learner):
    last_column = list(np.arange(8.0).reshape(2, 2, 2)), -1
    compare(learner, [*seeded(some_tables, 24, largest=3 * len(KINDS) - 1), last_column])


def test_a_table_may_be_a_view(learner):
    tables = np.arange(12.0).reshape(2, 3, 2) - 5.1
    pairs = zip(LAYOUTS, LAYOUTS[1:] + LAYOUTS[:1], strict=True)
    compare(learner, [(list(map(View, tables, layouts)), 1) for layouts in pairs])


def test_the_column_is_not_pickled(learner):
    def unpickled(result, right, *case):
        judge(result, right, *case)
        pickled = max(conduct.pickled_bytes for conduct in result.value)
        cause = "Methods with a small first letter pickle. Use Send and Recv, or Sendrecv."
        result.expect(
            pickled < 4000, "the column sent as a buffer", cause, f"{pickled} bytes pickled"
        )

    compare(learner, [([np.zeros((9000, 2)), np.ones((9000, 2))], 0)], unpickled)
