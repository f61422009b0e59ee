import cProfile
import re
import runpy
import time
from pathlib import Path

import pytest

SCOREBOARD = str(Path(__file__).with_name("scoreboard.py"))


def measure(_module, path):
    """The least of three runs, since a busy machine can only add to a time."""
    runs = [one_run(path) for _ in range(3)]
    return {name: min((run[name] for run in runs), key=lambda f: f["total"]) for name in runs[0]}


def one_run(path):
    """Each function's own CPU time, built-ins included, and the time of each call it makes."""
    profiler = cProfile.Profile(time.process_time, builtins=False)
    profiler.runcall(runpy.run_path(path)["serve"], 7)
    functions = {}
    for entry in profiler.getstats():
        if getattr(entry.code, "co_filename", "") == path:
            # Python 3.15 lists the built-ins all the same, by name.
            built_ins = [call for call in entry.calls or [] if isinstance(call.code, str)]
            calls = [call for call in entry.calls or [] if not isinstance(call.code, str)]
            functions[entry.code.co_name] = {
                "own": entry.inlinetime + sum(call.inlinetime for call in built_ins),
                "total": entry.totaltime,
                "calls": {call.code.co_name: call.totaltime for call in calls},
            }
    return functions


@pytest.fixture(scope="module")
def functions(learner):
    return learner.probe("a short run of scoreboard.py", measure, SCOREBOARD, seconds=10).value


def named(learner, variable, functions):
    """The answer, and the function that it names. py-spy adds a file and line to a name."""
    answer = learner.value(variable)
    name = re.sub(r"\(.*", "", str(answer.value)).strip().lower().removeprefix("scoreboard.")
    answer.expect(
        name in [*functions, "<module>"],
        "the name of a function in scoreboard.py, in quotes, such as 'receive'",
    )
    return answer, name


def hottest(functions):
    return max(functions, key=lambda name: functions[name]["own"])


def test_the_hotspot_is_named(learner, functions):
    answer, name = named(learner, "HOTSPOT", functions)
    hotspot = hottest(functions)
    wide = name == "<module>" or functions[name]["total"] > functions[hotspot]["own"] / 2
    answer.expect(
        name == hotspot,
        "the function with the most time of its own",
        "Its box is wide, but its time is spent in what it calls. Follow the stack to its end."
        if wide
        else "That function takes a small share of the time. Sample the job: do not guess.",
    )


def test_its_most_expensive_caller_is_named(learner, functions):
    answer, name = named(learner, "CALLER", functions)
    hotspot = hottest(functions)
    costs = {caller: each["calls"].get(hotspot, 0) for caller, each in functions.items()}
    answer.expect(
        name == max(costs, key=costs.get),
        "the caller whose calls to the hotspot cost the most",
        "It does call the hotspot, but those calls are cheap. Compare the widths of the boxes."
        if costs.get(name)
        else "It does not call the hotspot directly. Look just above the hotspot's widest box.",
    )
