"""Takes the norm of a rank's changes: test_small_changes_do_not_add_up"""

import numpy as np


def settle(comm, advance, tolerance, most_steps):
    steps = 0
    while steps < most_steps:
        steps += 1
        calm = np.linalg.norm(advance()) < tolerance
        if all(comm.allgather(calm)):
            break
    return steps
