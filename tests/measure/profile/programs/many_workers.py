"""Under each way of starting a worker, one worker of each kind of pool runs `work` once."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from watched import rest


def work(steps):
    for _ in range(steps):
        rest(0.1)
    return steps


if __name__ == "__main__":
    work(3)
    for method in sys.argv[1:]:
        context = multiprocessing.get_context(method)
        with context.Pool(1) as pool:
            assert pool.map(work, [3]) == [3]
        with ProcessPoolExecutor(1, context) as executor:
            assert executor.submit(work, 3).result() == 3
