"""The time for one fetch against the size of the table, from the run that lesson 15 shows."""

import re
from pathlib import Path

from style import BLUE, RED, new_figure, save

lesson = (Path(__file__).parents[1] / "15_counters_and_slow_nodes.md").read_text()
rows = re.findall(r"([\d,]+) KiB: +([\d.]+) ns in order, +([\d.]+) ns at random", lesson)
sizes = [int(size.replace(",", "")) for size, _, _ in rows]

figure = new_figure()
axes = figure.subplots()
axes.plot(sizes, [float(row[2]) for row in rows], "o-", color=RED, label="at random")
axes.plot(sizes, [float(row[1]) for row in rows], "s-", color=BLUE, label="in order")
axes.set_xscale("log", base=2)
axes.set_xticks(sizes, [f"{kb} KiB" if kb < 1024 else f"{kb // 1024} MiB" for kb in sizes])
axes.set(xlabel="Size of the table", ylabel="Time for one fetch (ns)", ylim=(0, None))
axes.legend(loc="upper left")
save(figure, "15_fetch")
