"""Takes the longest reach to mean out of reach: test_many_other_towns"""

import numpy as np


def serving_masts(house_x, house_y, mast_x, mast_y, reach):
    square = (house_x[:, None] - mast_x) ** 2 + (house_y[:, None] - mast_y) ** 2
    reached = square <= reach**2
    nearest = np.where(reached, square, 200_000**2).argmin(axis=1)
    return np.where(reached.any(axis=1), nearest, -1)
