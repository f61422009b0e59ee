"""A chain of jobs: a sketch, not a measurement."""

from style import BLUE, GREY, ORANGE, RED, new_figure, save

figure = new_figure(8, 3.2)
axes = figure.add_subplot(xlabel="time", xticks=[], xlim=(0, 27), ylim=(2.8, -1.1))
for job, (start, length) in enumerate([(0, 8), (10, 8), (20, 5)]):
    row = (job - 0.3, 0.6)
    axes.broken_barh([(start, length)], row, color=BLUE)
    axes.broken_barh([(start + length, 0.7)], row, color=ORANGE)
    axes.text(start + length / 2, job, "compute", color="white", ha="center", va="center")
    axes.text(start + length + 0.35, job + 0.5, "save", ha="center", va="center")
    if job:
        axes.plot([start - 1.3, start], [job, job], ":", color=GREY)
        axes.text(start - 1.5, job, "queue", color=GREY, ha="right", va="center")
    if job < 2:
        axes.plot(start + length, job - 0.42, "v", color=RED)
        axes.vlines(start + length + 1.6, job - 0.4, job + 0.4, color="black")
axes.text(8, -0.62, "warning", color=RED, ha="center")
axes.text(10, 0, "time limit", va="center")
axes.set_yticks(range(3), [f"job {job + 1}" for job in range(3)])
save(figure, "23_chain")
