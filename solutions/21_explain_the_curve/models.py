"""The models behind the four studies. Running this writes their CSV files again."""

import math
import random
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "exercises" / "21_explain_the_curve"
SECONDS = {
    "a": lambda ranks: 5 * math.ceil(12 / ranks),
    "b": lambda ranks: 9 + 51 / ranks,
    "c": lambda ranks: 60 / ranks + 0.95 * (ranks - 1),
    "d": lambda ranks: 60 / min(ranks, 6),
}

if __name__ == "__main__":
    noise = random.Random(21)
    for name, model in SECONDS.items():
        label = f"program {name.upper()} (computed from a model; not measured)"
        rows = [
            f"{ranks},{model(ranks) * noise.uniform(0.99, 1.01):.2f},{label}\n"
            for ranks in range(1, 17)
            for _ in range(3)
        ]
        (FOLDER / f"{name}.csv").write_text("ranks,seconds,command\n" + "".join(rows))
