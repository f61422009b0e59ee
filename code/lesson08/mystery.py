"""Estimate pi as the area under a quarter circle, cut into strips. It scales badly: why?"""

import numpy as np
from mpi4py import MPI

STRIPS = 1_000_000


def area(edges: np.ndarray) -> float:
    """The area of the strips that start at these places."""
    return float(np.sum(np.sqrt(1 - edges * edges))) / STRIPS


def lay_out_strips(ranks: int) -> list[np.ndarray]:
    """Where each strip starts, as one array for each rank."""
    return np.array_split(np.array([strip / STRIPS for strip in range(STRIPS)]), ranks)


def main() -> None:
    comm = MPI.COMM_WORLD
    shares = lay_out_strips(comm.size) if comm.rank == 0 else None
    edges = comm.scatter(shares, root=0)
    my_area = area(edges)
    total = comm.reduce(my_area, root=0)
    if total is not None:
        print(f"pi is about {4 * total:.5f}")


if __name__ == "__main__":
    main()
