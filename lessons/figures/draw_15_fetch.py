"""The time for one fetch against the size of the table, measured by code/lesson15/fetch.py."""

import runpy
from pathlib import Path

from style import BLUE, RED, new_figure, save

fetch = runpy.run_path(str(Path(__file__).parents[2] / "code/lesson15/fetch.py"))
sizes = [16 * 2**power for power in range(15)]
in_order, at_random = zip(*map(fetch["both_ways"], sizes), strict=True)

figure = new_figure(height=3.5)
axes = figure.subplots()
axes.plot(sizes, at_random, "o-", color=RED, label="at random")
axes.plot(sizes, in_order, "s-", color=BLUE, label="in order")
axes.set_xscale("log", base=2)
axes.set_xticks(sizes[::2], [f"{kb} KB" if kb < 1024 else f"{kb // 1024} MB" for kb in sizes[::2]])
axes.set(xlabel="Size of the table", ylabel="Time for one fetch (ns)", ylim=(0, None))
axes.set_title("The same instructions at every point")
axes.legend(loc="upper left")
save(figure, "15_fetch")
