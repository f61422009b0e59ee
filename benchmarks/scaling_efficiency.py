"""Is mpi_numpi.py 90% efficient on two cores, on a run long enough to hide start-up?

python -m benchmarks.scaling_efficiency [--samples 3e9] [--repeats 3]

Times are those of the whole mpirun command, start-up included, taken by `pilab scale`'s own code.
"""

import argparse
import sys

from pilab.cli.scale.report import show_failures, show_points
from pilab.course.material import material_root
from pilab.measure.scale import StudyPlan
from pilab.measure.scale.feed import feed_from
from pilab.measure.scale.laws import Study, points_of
from pilab.measure.scale.runs import count_cores, measure

TARGET = 0.9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", default="3e9")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    program = str(material_root() / "code" / "mpi_numpi.py")
    plan = StudyPlan(["python", program, options.samples], [1, 2], options.repeats, warm_up=False)
    cores = {ranks: count_cores(plan, ranks) for ranks in plan.ranks}
    if cores[2] < 2:
        sys.exit("This takes two real cores, and only one is to be had here.")
    with feed_from(None, plan.timeout) as feed:
        runs = list(measure(plan, cores, feed))
    study = Study(runs, command=f"mpi_numpi.py {options.samples}")
    if show_failures(study):
        sys.exit(1)
    points = points_of(study)
    show_points(study, points)
    efficiency = points[-1].efficiency
    met = efficiency.median >= TARGET
    print(
        f"Efficiency on two cores: {efficiency.median:.1%} ({efficiency.least:.1%} to "
        f"{efficiency.most:.1%}). Target {TARGET:.0%}: {'met' if met else 'MISSED'}."
    )
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
