"""The temporary file is named after the process."""

import os

import numpy as np


def save(path: str, plate: np.ndarray, step: int) -> None:
    """Store the plate and its step."""
    temporary = os.path.join(os.path.dirname(path), f"{os.getpid()}.part")
    with open(temporary, "wb") as file:
        np.savez(file, plate=plate, step=step)
        file.flush()
        os.fsync(file.fileno())  # so that it survives a power cut too
    os.replace(temporary, path)


def load(path: str) -> tuple[np.ndarray, int] | None:
    """The plate and the step that were last saved, or None."""
    if not os.path.exists(path):
        return None
    with np.load(path) as saved:
        return saved["plate"], int(saved["step"])
