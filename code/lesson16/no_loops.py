"""How many buses leave within five minutes after each train arrives?"""

import numpy as np
from best_time import best_ms


def with_loops(trains: list[int], buses: list[int]) -> list[int]:
    counts = []
    for train in trains:
        count = 0
        for bus in buses:
            if 0 <= bus - train <= 5:
                count += 1
        counts.append(count)
    return counts


def with_arrays(trains: np.ndarray, buses: np.ndarray) -> np.ndarray:
    waits = buses - trains[:, None]
    caught = (waits >= 0) & (waits <= 5)
    counts: np.ndarray = caught.sum(axis=1)
    return counts


def with_sorting(trains: np.ndarray, buses: np.ndarray) -> np.ndarray:
    in_order = np.sort(buses)
    first = np.searchsorted(in_order, trains)
    after_last = np.searchsorted(in_order, trains + 5, side="right")
    counts: np.ndarray = after_last - first
    return counts


if __name__ == "__main__":
    trains, buses = np.random.default_rng(16).integers(0, 24 * 60, (2, 1000))
    train_list, bus_list = trains.tolist(), buses.tolist()
    expected = with_loops(train_list, bus_list)
    answers = [with_arrays(trains, buses), with_sorting(trains, buses)]
    print("same answer:", all(answer.tolist() == expected for answer in answers))
    print(f"loops  {best_ms(lambda: with_loops(train_list, bus_list)):5.1f} ms")
    print(f"arrays {best_ms(lambda: with_arrays(trains, buses)):5.1f} ms")
    print(f"sorted {best_ms(lambda: with_sorting(trains, buses)):5.1f} ms")
