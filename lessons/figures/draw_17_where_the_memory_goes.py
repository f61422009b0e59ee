"""The peak memory that the lesson shows for four ways to read the same numbers."""

from shown import shown_in
from style import BLUE, ORANGE, new_figure, save

rows = shown_in("17_where_the_memory_goes", r"(\w+) +total \d+, peak +(\S+) MB")
figure = new_figure(height=3.4)
axes = figure.subplots()
names, peaks = [name for name, _ in rows], [float(peak) for _, peak in rows]
axes.bar_label(axes.barh(names, peaks, color=[ORANGE, BLUE] * 2), fmt="%.2f MB", padding=5)
axes.set(xlabel="peak memory in MB, without the mapped file", xmargin=0.22)
axes.invert_yaxis()
save(figure, "17_four_ways")
