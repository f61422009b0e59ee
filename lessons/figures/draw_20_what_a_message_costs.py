"""The two ping-pong tables of the lesson."""

import re
from pathlib import Path

import numpy as np
from style import BLUE, GREY, RED, new_figure, save

BYTES_PER_MICROSECOND = 12.5
lesson = Path(__file__).parents[1].joinpath("20_what_a_message_costs.md").read_text()
tables = re.findall(r"send\(list\)\n(.*?)```", lesson, re.DOTALL)
figure = new_figure()
axes = figure.add_subplot(xscale="log", yscale="log")
axes.set(xlabel="bytes in the message", ylabel="microseconds, one way")
for table, label, colour in zip(tables, ["one machine", "100 Mbit link"], [BLUE, RED], strict=True):
    sizes, microseconds = np.loadtxt(table.splitlines(), usecols=(0, 1), unpack=True)
    axes.plot(sizes, microseconds, "o-", color=colour, label=label)
# The link's table was read last, and its smallest message gives the latency.
smooth = np.geomspace(sizes[0], sizes[-1])
formula = microseconds[0] + smooth / BYTES_PER_MICROSECOND
axes.plot(smooth, formula, "--", color=GREY, label="the formula, for that link", zorder=0)
axes.legend(reverse=True)
save(figure, "20_ping_pong")
