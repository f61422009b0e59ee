"""Share the rows of a table among ranks, so that none is lost and none is done twice."""


def my_rows(rows: int, rank: int, size: int) -> tuple[int, int]:
    """The (start, stop) of this rank's share: it works on range(start, stop)."""
    share, extra = divmod(rows, size)
    start = rank * share + min(rank, extra)  # the first `extra` ranks take one more row each
    return start, start + share + (1 if rank < extra else 0)


if __name__ == "__main__":
    rows, size = 11, 4
    for rank in range(size):
        start, stop = my_rows(rows, rank, size)
        print(f"rank {rank} has rows {list(range(start, stop))}")
