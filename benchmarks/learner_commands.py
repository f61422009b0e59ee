"""How long a learner waits for the commonest commands, against `python -c "import numpy"`.

python -m benchmarks.learner_commands
"""

import argparse
import resource
import select
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from pilab.base.processes import run, running, scratch_folder
from pilab.course.exercises import find_exercise
from pilab.course.named_courses import NAMES, course_folder
from pilab.learn.workspace import init_workspace

PILAB = Path(sys.executable).with_name("pilab")
BASELINE, WATCH = "import numpy", "a save under watch"
COMMANDS = {
    BASELINE: [sys.executable, "-c", BASELINE],
    "pilab check 1": [PILAB, "check", "1"],
    "pilab list": [PILAB, "list"],
    "pilab hint": [PILAB, "hint"],
}
TARGETS = {"pilab check 1": 5, "pilab list": 2, "pilab hint": 2, WATCH: 2}


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def next_verdict(watch: subprocess.Popen[bytes]) -> None:
    assert watch.stdout
    text = b""
    while b"Watching" not in text:
        if not select.select([watch.stdout], [], [], 60)[0] or watch.poll() is not None:
            sys.exit(f"`pilab watch` gave no verdict: {text!r}")
        text += watch.stdout.read1()
    if b"Solved." not in text:
        sys.exit(f"`pilab watch` did not pass the solution: {text!r}")


def measure(workspace: Path, rounds: int, pause: float) -> bool:
    """Each round runs every arm. The answer is right, so every one of its checks is run."""
    exercise = find_exercise(workspace, "1")
    shutil.copyfile(exercise.solution, exercise.answer)
    waits, work = defaultdict(list), defaultdict(list)
    with running([PILAB, "watch", "1"], cwd=workspace, stdout=subprocess.PIPE) as watch:
        next_verdict(watch)
        for _ in range(rounds + 1):
            time.sleep(pause)  # The learner edits, and meanwhile `watch` gets ready.
            for name, command in COMMANDS.items():
                before = processor_seconds()
                finished = run(command, timeout=120, cwd=workspace)
                if not finished.ok:
                    sys.exit(f"{name} failed:\n{finished.stdout}{finished.stderr}")
                waits[name].append(finished.seconds)
                work[name].append(processor_seconds() - before)
            saved = time.perf_counter()
            shutil.copyfile(exercise.solution, exercise.answer)
            next_verdict(watch)
            waits[WATCH].append(time.perf_counter() - saved)
    print(f"Medians (least to most) of {rounds} rounds, after one that fills the caches")
    print(f"{BASELINE:20}{median(waits[BASELINE][1:]):.3f} s")
    all_met = True
    for name, target in TARGETS.items():
        ratios = [a / b for a, b in zip(waits[name][1:], waits[BASELINE][1:], strict=True)]
        all_met &= (met := median(ratios) <= target)
        line = f"{name:20}{median(waits[name][1:]):.3f} s  {median(ratios):.2f} times"
        line += f" ({min(ratios):.2f} to {max(ratios):.2f}), target {target}: "
        line += "met" if met else "MISSED"
        if name in work:
            line += f"; {median(work[name][1:]) / median(work[BASELINE][1:]):.2f} in processor time"
        print(line)
    return all_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--course", choices=NAMES, help="default: a workspace with every lesson")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    with scratch_folder() as workspace:
        init_workspace(workspace, course_folder(options.course) if options.course else None)
        sys.exit(0 if measure(workspace, options.rounds, pause=1) else 1)


if __name__ == "__main__":
    main()
