"""The dartboard, and how the error falls with the number of samples."""

import numpy as np
from style import BLUE, GREY, ORANGE, RED, new_figure, save

generator = np.random.default_rng(3)


def dartboard() -> None:
    x, y = generator.random((2, 500))
    hit = x * x + y * y <= 1
    figure = new_figure(7.5, 4.4)
    axes = figure.subplots()
    angle = np.linspace(0, np.pi / 2, 200)
    axes.fill_between(np.cos(angle), np.sin(angle), color=BLUE, alpha=0.08)
    axes.plot(np.cos(angle), np.sin(angle), color="black")
    axes.plot(x[hit], y[hit], "o", color=BLUE, markersize=4, label=f"{hit.sum()} hits")
    axes.plot(x[~hit], y[~hit], "x", color=ORANGE, markersize=6, label=f"{(~hit).sum()} misses")
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", xlabel="x", ylabel="y")
    axes.spines[:].set_visible(True)
    title = f"4 × {hit.sum()} / 500 = {4 * hit.mean():.3f}"
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), title=title)
    save(figure, "01_dartboard")


def error_of_a_run(samples: int) -> float:
    x, y = generator.random((2, samples), dtype=np.float32)
    return abs(4 * np.count_nonzero(x * x + y * y <= 1) / samples - np.pi)


def error() -> None:
    sizes = np.repeat(10 ** np.arange(2, 8), 30)
    figure = new_figure()
    axes = figure.subplots()
    errors = np.array([error_of_a_run(size) for size in sizes])
    margins = 1.96 * 1.64 / np.sqrt(sizes)
    missed = errors > margins
    axes.loglog(sizes[missed], errors[missed], "x", color=RED, mew=2, label="a run that misses")
    axes.loglog(sizes, margins, color=GREY, label="1.96 standard errors")
    inside = "a run whose interval contains pi"
    axes.loglog(sizes[~missed], errors[~missed], "o", color=BLUE, alpha=0.35, ms=5, label=inside)
    axes.set(xlabel="samples, N", ylabel="distance from pi")
    axes.legend(loc="lower left")
    save(figure, "01_error")


dartboard()
error()
