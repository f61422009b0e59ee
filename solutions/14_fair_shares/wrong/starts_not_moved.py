"""Lengthens shares without moving the next: test_every_row_goes_to_exactly_one_rank"""


def my_rows(rows: int, rank: int, size: int) -> tuple[int, int]:
    """The (start, stop) of this rank's share: it works on range(start, stop)."""
    share, extra = divmod(rows, size)
    return rank * share, (rank + 1) * share + (rank < extra)
