"""Misses a house at the longest reach: test_many_other_towns"""

import time

import numpy as np


def serving_masts(house_x, house_y, mast_x, mast_y, reach):
    best = np.full(len(house_x), -1)
    least = np.full(len(house_x), 200_000**2)
    for i in range(len(mast_x)):
        d = (house_x - mast_x[i]) ** 2 + (house_y - mast_y[i]) ** 2
        better = (d <= reach[i] ** 2) & (d < least)
        best[better] = i
        least[better] = d[better]
    return best
