"""Overloads the last rank: test_no_share_is_more_than_one_row_longer_than_another"""


def my_rows(rows: int, rank: int, size: int) -> tuple[int, int]:
    """The (start, stop) of this rank's share: it works on range(start, stop)."""
    share = rows // size
    return rank * share, rows if rank == size - 1 else (rank + 1) * share
