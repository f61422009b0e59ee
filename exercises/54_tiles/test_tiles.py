import numpy as np

from pilab.checks import seeded, strictly, values_of, within_the_rules

RANKS = 4
PARTS = {
    "tile[1:-1, 1:-1]": np.s_[1:-1, 1:-1],
    "tile[0, 1:-1]": np.s_[0, 1:-1],
    "tile[-1, 1:-1]": np.s_[-1, 1:-1],
    "tile[1:-1, 0]": np.s_[1:-1, 0],
    "tile[1:-1, -1]": np.s_[1:-1, -1],
}


def layout(module, comm, down, across):
    def action(strict):
        grid = module.make_grid(strict, down, across)
        return (grid.dims, any(grid.periods)) if hasattr(grid, "dims") else repr(grid)

    return strictly(module, comm, action, down * across)


def test_the_grid_has_its_shape_and_does_not_wrap(learner):
    def judge(result, right, down, across):
        made, expected = within_the_rules(result).value[0], f"a grid of {[down, across]}"
        result.expect(isinstance(made, tuple), expected, "Return what Create_cart gives.", made)
        result.expect(made[0] == [down, across], expected, got=f"a grid of {made[0]}")
        cause = "With periods, heat would leave by one edge and come back in by the other."
        result.expect(not made[1], expected, cause, "a grid that joins opposite edges")

    def called(down, across):
        return f"make_grid(comm, {down}, {across}) with comm.size {down * across}, in a job"

    learner.compare(layout, [(2, 2), (1, 3), (4, 1)], ranks=RANKS, called=called, judge=judge)


def tile_of(rank, heights, widths):
    """Every cell differs: its hundreds are its rank, its tens its row and its units its column."""
    row, column = divmod(rank, len(widths))
    cells = 100 * rank + 10 * np.arange(heights[row] + 2)[:, None] + np.arange(widths[column] + 2)
    return cells + 0.1  # which no whole number or float32 can hold


def exchange(module, comm, heights, widths):
    def action(strict):
        tile = tile_of(comm.rank, heights, widths)
        module.exchange(strict.Create_cart([len(heights), len(widths)]), tile)
        return tile

    return strictly(module, comm, action, len(heights) * len(widths))


def called(heights, widths):
    return (
        f"exchange(grid, tile) on a grid of {[len(heights), len(widths)]}, with own heights "
        f"{heights} and widths {widths}, tile[r, c] = 100 * rank + 10 * r + c + 0.1, "
        "and every Send waiting for its Recv, in a job"
    )


def judge(result, right, heights, widths):
    after = within_the_rules(result)
    for rank, (tile, wanted) in enumerate(zip(after.value, values_of(right), strict=True)):
        before = tile_of(rank, heights, widths)
        for name, part in PARTS.items():
            cause = ""
            if np.array_equal(wanted[part], before[part]):
                cause = "Those cells have no neighbour to come from, so they must not change."
            elif np.array_equal(tile[part], before[part]):
                cause = "That halo was not filled."
            got = f"{tile[part].tolist()} in {name} of rank {rank}"
            after.expect(
                np.array_equal(tile[part], wanted[part]), str(wanted[part].tolist()), cause, got
            )


def compare(learner, cases, every_order=False):
    options = {"every_order": every_order, "seconds": 15 if every_order else 1}  # turns take time
    learner.compare(exchange, cases, ranks=RANKS, called=called, judge=judge, **options)


def test_two_tiles_swap_rows_or_columns(learner):
    compare(learner, [([2, 2], [2]), ([2], [2, 2])])


def some_tiles(random, size):
    grid = [(2, 2), (1, 3), (3, 1), (1, 1), (1, 4), (2, 2)][size]
    return tuple([random.randint(1, 4) for _ in range(count)] for count in grid)


def test_other_grids_in_any_order_of_arrival(learner):
    compare(learner, seeded(some_tiles, 12, largest=5))
    compare(learner, [([2, 2], [2, 2]), ([2], [2, 2, 2, 2])], every_order=True)


def halo_below_zeros(module, comm):
    def action(strict):
        tile = np.full((3, 3), float(comm.rank))
        module.exchange(strict.Create_cart([2, 1]), tile)
        return tile[0, 1]

    return strictly(module, comm, action, 2)


def test_a_row_of_zeros_arrives_too(learner):
    called = (
        "exchange(grid, tile) on a grid of [2, 1], where each tile is full of its rank, in a job"
    )
    after = within_the_rules(learner.probe_on_ranks(RANKS, called, halo_below_zeros))
    cause = (
        "A neighbour's row may be all zeros. Ask whether there is a neighbour, not what it sent."
    )
    after.expect(after.value[1] == 0, "0.0", cause, f"{after.value[1]} in tile[0, 1] of rank 1")
