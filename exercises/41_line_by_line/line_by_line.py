"""The mean temperature at each weather station."""

import tempfile
import tracemalloc


def station_means(path: str) -> dict[str, float]:
    """Each station's mean temperature, in degrees."""
    # TODO: keep neither the lines nor the readings
    with open(path) as file:
        lines = file.readlines()
    readings = {}
    for line in lines[1:]:
        station, tenths = line.strip().split(",")
        if tenths:
            if station not in readings:
                readings[station] = []
            readings[station].append(int(tenths))
    return {station: sum(values) / len(values) / 10 for station, values in readings.items()}


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile("w") as made:
        made.write("station,tenths\n")
        for number in range(100_000):
            made.write(f"Hill Top,{number % 301 - 90}\nHarbour,{number % 277}\n")
        made.flush()
        tracemalloc.start()
        print(station_means(made.name))
        print(f"peak memory {tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB")
