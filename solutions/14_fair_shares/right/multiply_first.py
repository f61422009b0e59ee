"""Multiplies before it divides, which spreads the longer shares among the ranks."""


def my_rows(rows: int, rank: int, size: int) -> tuple[int, int]:
    """The (start, stop) of this rank's share: it works on range(start, stop)."""
    return rows * rank // size, rows * (rank + 1) // size
