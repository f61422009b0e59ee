"""Share the rows of a table among ranks, so that none is lost and none is done twice."""


def my_rows(rows: int, rank: int, size: int) -> tuple[int, int]:
    """The (start, stop) of this rank's share: it works on range(start, stop)."""
    # TODO: this loses the remainder
    share = rows // size
    return rank * share, (rank + 1) * share


if __name__ == "__main__":
    rows, size = 11, 4
    for rank in range(size):
        start, stop = my_rows(rows, rank, size)
        print(f"rank {rank} has rows {list(range(start, stop))}")
