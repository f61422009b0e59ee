"""The mean temperature at each weather station."""

import tempfile
import tracemalloc


def station_means(path: str) -> dict[str, float]:
    """Each station's mean temperature, in degrees."""
    totals, counts = {}, {}
    with open(path) as file:
        next(file)  # the heading
        for line in file:
            station, tenths = line.strip().split(",")
            if tenths:
                totals[station] = totals.get(station, 0) + int(tenths)
                counts[station] = counts.get(station, 0) + 1
    return {station: totals[station] / counts[station] / 10 for station in totals}


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile("w") as made:
        made.write("station,tenths\n")
        for number in range(100_000):
            made.write(f"Hill Top,{number % 301 - 90}\nHarbour,{number % 277}\n")
        made.flush()
        tracemalloc.start()
        print(station_means(made.name))
        print(f"peak memory {tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB")
