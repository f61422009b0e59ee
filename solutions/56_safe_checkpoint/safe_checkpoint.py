"""Save and load a checkpoint, so that a kill at any moment does no harm."""

import os

import numpy as np


def save(path: str, plate: np.ndarray, step: int) -> None:
    """Store the plate and its step."""
    with open(path + ".part", "wb") as file:
        np.savez(file, plate=plate, step=step)
        file.flush()
        os.fsync(file.fileno())  # so that it survives a power cut too
    os.replace(path + ".part", path)


def load(path: str) -> tuple[np.ndarray, int] | None:
    """The plate and the step that were last saved, or None."""
    if not os.path.exists(path):
        return None
    with np.load(path) as saved:
        return saved["plate"], int(saved["step"])


if __name__ == "__main__":
    plate, step = load("work/counter.ckpt") or (np.zeros(3), 0)
    save("work/counter.ckpt", plate + 1, step + 1)
    print(f"Step {step + 1} is saved. Run this again to go on.")
