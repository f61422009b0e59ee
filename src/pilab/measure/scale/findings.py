"""What a study's times do and do not show, in sentences."""

from collections.abc import Iterator, Sequence

from pilab.base.text import counted
from pilab.measure.scale.laws import POOR_FIT, Point, Study, best_amdahl, fitted, law_of, was_busy

NOISY = 0.25  # slowest less fastest, over the median


def remarks(study: Study, points: Sequence[Point]) -> Iterator[str]:
    if any(point.crowded for point in points):
        yield "* More ranks than real cores: they took turns. Not fitted."
    if busy := was_busy(study, points):
        yield (
            f"The machine was busy: other programs left {study.free_cores:.1f} cores free. "
            "So these times cannot show how the program scales, and no law is fitted. "
            "Run the study again when the machine is quiet."
        )
    else:
        yield from _about_weak(fitted(points)) if study.weak else _about_strong(study, points)
    if not busy and any(point.efficiency.median > 1 + POOR_FIT for point in fitted(points)):
        cause = "Does the work grow with the ranks?" if study.weak else "Noise, or more cache?"
        yield f"An efficiency is well over 100%. {cause}"
    if any(point.cores is None for point in points):
        yield "The cores are not known, so every rank is taken to have had one. --cores sets them."
    if (base := points[0].ranks) > 1:
        yield f"With no time for 1 rank, {base} ranks are taken to have a speed-up of {base}."
    if not busy and any(
        each.seconds.most - each.seconds.least > NOISY * each.seconds.median for each in points
    ):
        yield f"Some repeats differ by over {NOISY:.0%}. Was the machine busy with something else?"
    if study.pace:
        yield f"Paced nodes: each had {study.pace:.0%} of a core. These are no Pi's timings."
        if not study.own_clock:
            yield "Pacing slows start-up too. Leave that out with --time-from."
    if study.threads:
        yield study.threads


def _about_weak(points: Sequence[Point]) -> Iterator[str]:
    """The ideal time of a weak study is level whatever the serial part, so no law is fitted."""
    if len(points) > 1 and (extra := 1 / points[-1].efficiency.median - 1) >= 0.005:
        first, last = (counted(point.ranks, "rank") for point in (points[0], points[-1]))
        yield f"Overhead: {last} took {extra:.0%} longer than {first}."
    yield "Weak times cannot show the serial fraction: that takes a strong study."
    if len(points) > 1 and points[1].efficiency.median < 0.5:
        yield _ask_if_baseline_was_idle(points)


def _about_strong(study: Study, points: Sequence[Point]) -> Iterator[str]:
    usable, best = fitted(points), best_amdahl(points)
    if best is None:
        yield "No law fitted: that takes the baseline and one more count, with a core per rank."
    elif law := law_of(study, points):
        found = f"Amdahl's law, fitted to {len(usable)} points: {law.serial:.1%} serial"
        limit = f", a speed-up of {1 / law.serial:.1f} at most" if law.serial >= 0.0005 else ""
        yield f"{found}{limit}."
        if len(usable) == 2:
            yield "Two points cannot test a law: treat that as a first guess."
        if law.serial > 0.9:
            yield "More ranks gained next to nothing. Is the run too short, or its work not shared?"
    elif usable[1].seconds.median > usable[0].seconds.median:
        first, second = (counted(point.ranks, "rank") for point in usable[:2])
        yield f"No law fitted: {second} took longer than {first}, which no serial part explains."
        yield "The ranks may cost more than they save: try a larger problem."
        yield _ask_if_baseline_was_idle(usable)
    else:
        miss = best.worst_miss(points)
        yield f"No serial fraction is given: at best, Amdahl's law misses a point by {miss:.0%}."


def _ask_if_baseline_was_idle(points: Sequence[Point]) -> str:
    return (
        f"Did {counted(points[0].ranks, 'rank')} do all of the work? If rank 0 only hands it out, "
        f"one rank alone does none: start --ranks from {points[1].ranks}."
    )
