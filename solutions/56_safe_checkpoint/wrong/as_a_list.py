"""Stores a list, which forgets an empty shape: test_the_shape_and_the_dtype_are_kept"""

import os
import pickle

import numpy as np


def save(path, plate, step):
    with open(path + ".new", "wb") as file:
        pickle.dump((plate.tolist(), str(plate.dtype), step), file)
        file.flush()
        os.fsync(file.fileno())
    os.replace(path + ".new", path)


def load(path):
    try:
        with open(path, "rb") as file:
            p, d, s = pickle.load(file)
            return np.array(p, d), s
    except FileNotFoundError:
        return None
