"""Loses a row, but only on many ranks: test_many_other_tables"""


def my_rows(rows: int, rank: int, size: int) -> tuple[int, int]:
    """The (start, stop) of this rank's share: it works on range(start, stop)."""
    share, extra = divmod(rows, size)
    start = rank * share + int(rank * (extra / size))
    return start, (rank + 1) * share + int((rank + 1) * (extra / size))
