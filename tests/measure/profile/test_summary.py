"""From ranks' timings and sampled stacks to the figures that are shown."""

import re
from dataclasses import replace

import pytest

from pilab.inside.machine import Placement
from pilab.inside.profile.records import (
    CodeLine,
    Job,
    MemoryPeak,
    ProcessRecord,
    RecordedCall,
    Sample,
    Timing,
    Traffic,
)
from pilab.inside.profile.shares import line_timings
from pilab.measure.profile.model import Sources
from pilab.measure.profile.old_versions import mpi_lines
from pilab.measure.profile.report.flame import call_paths, flame_boxes
from pilab.measure.profile.report.layout import ReportLayout
from pilab.measure.profile.report.summary import Summary
from tests.support.profiles import line, made_up_rank, made_up_summary


@pytest.fixture
def job(tmp_path):
    folder = tmp_path / "a;b (copy)"
    folder.mkdir()
    (folder / "job.py").write_text("work()\ncomm.Barrier()\nrare()\n")
    return Job("job.py", [], str(folder), 2)


def summary_of(job, *ranks, machines="ab"):
    """Each rank is its seconds, by line."""
    records = [
        ProcessRecord(
            number,
            Placement(machines[number], f"node{number}", ["0"]),
            sum(seconds.values()),
            {
                CodeLine(str(job.path), "<module>", line): Timing(1, s)
                for line, s in seconds.items()
            },
            mpi_seconds=seconds.get(2, 0),
        )
        for number, seconds in enumerate(ranks)
    ]
    sources = Sources({str(job.path): job.path.read_text().splitlines()})
    barrier = CodeLine(str(job.path), "<module>", 2)
    return Summary(job, records, sources=sources, mpi_lines={barrier})


def test_a_rank_that_never_ran_a_line_counts_as_no_time(job):
    row = summary_of(job, {1: 1.0}, {1: 1.0, 3: 4.0}).rows[-1]
    assert (row.least, row.mean, row.most, row.slowest.host) == (0, 2, 4, "node1")


def test_uneven_work_is_told_from_slow_communication(job):
    assert summary_of(job, {1: 1.0, 2: 3.0}, {1: 4.0, 2: 0.0}).verdict() == [
        "Uneven: rank 1 on node1 worked for 4.000 s, rank 0 on node0 for 1.000 s.",
        "Longest wait: rank 0 on node0, 3.000 s at line 2 of job.py.",
    ]
    even, wait = summary_of(job, {1: 1.0, 2: 3.0}, {1: 1.0, 2: 3.1}).verdict()
    assert "about as long" in even and "rank 1" in wait


def test_shared_cores_are_warned_of(job):
    assert summary_of(job, {1: 1.0}, {1: 1.0}).warnings() == []
    [crowded] = summary_of(job, {1: 1.0}, {1: 1.0}, machines="aa").warnings()
    assert "2 ranks shared 1 real core" in crowded


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("total = comm.reduce(int(hits), root=0)", {1}),
        ("MPI.COMM_WORLD.Allreduce(a, b)\nrequest.Wait()", {1, 2}),
        ("self.comm.send(\n    make(),\n    dest=1)", {1}),
        ("comm.reduce(count_hits())", set()),
        ("np.add.reduce(x); axes.scatter(x, y); asyncio.gather(a)", set()),
        ("text = 'comm.recv()'  # comm.recv()", set()),
    ],
)
def test_only_lines_that_do_nothing_but_call_mpi_count_as_waiting(source, lines):
    assert mpi_lines(source) == lines


LIBRARY = CodeLine("/env/lib/python3.11/site-packages/solver/core.py", "solve", 9)


def sampled_rank(number, *samples, **fields):
    """Each sample is a stack, its activity, its seconds and its processor seconds."""
    made = [Sample(*each, sightings=1) for each in samples]
    rank = made_up_rank(number, sum(each.seconds for each in made), samples=made, **fields)
    in_mpi = sum(each.seconds for each in made if each.activity == "mpi")
    return replace(rank, mpi_seconds=in_mpi, timings=line_timings(made, lambda f: "job" in f))


@pytest.fixture
def alone():
    inner = CodeLine("/project/job.py", "step", 2)
    rank = sampled_rank(
        0,
        ((LIBRARY, line(1)), "import", 1, 1),
        ((inner, line(5)), "work", 2, 2),
        ((LIBRARY, line(6)), "work", 6, 5),
        ((LIBRARY, line(6)), "compile", 0.95, 0.95),
        ((line(7),), "work", 0.05, 0.05),
    )
    return made_up_summary([rank])


def test_the_report_opens_with_the_costliest_lines_and_its_parts_add_up(alone):
    lines, functions = ReportLayout(alone).all()
    assert lines.headings == ["Share", "Seconds", "CPU", "Line", "Source"]
    assert [list(filter(None, row.cells)) for row in lines.rows] == [
        ["60.0%", "6.000", "5.000", "6"],
        ["20.0%", "2.000", "2.000", "2"],
        ["10.0%", "1.000", "(Imports)"],
        ["9.5%", "0.950", "(Numba's compiling)"],
        ["0.5%", "0.050", "(Your other lines)"],
    ]
    assert lines.rows[0].below == "60.0% of the run in solve (solver/core.py)"
    assert [row.cells[-1] for row in functions.rows] == ["solve (solver/core.py)", "step (job.py)"]
    assert "To see the lines of solver, add --include solver." in alone.remarks()


def in_library(function, file="solver/core.py"):
    return CodeLine(f"/env/lib/python3.11/site-packages/{file}", function, 1)


def own(function, number):
    return CodeLine("/project/job.py", function, number)


def listed_functions(summary):
    return [row.name for row in summary.function_rows]


@pytest.mark.parametrize(
    ("source", "wrappers"),
    [
        ("y = grid.refine(2)", [in_library("cached.<locals>.wrapper")]),
        ("y = grid.refine(2)", [in_library("Dispatch.__call__")]),
        ("y = alias(2)", [in_library("cached.<locals>.wrapper"), CodeLine("<string>", "made", 1)]),
    ],
)
def test_the_function_that_a_line_called_is_named_and_not_its_wrapper(source, wrappers):
    stack = (LIBRARY, in_library("Grid.refine", "solver/grid.py"), *wrappers, line(1))
    summary = made_up_summary([sampled_rank(0, (stack, "work", 2, 2))])
    summary = replace(summary, sources=Sources({"/project/job.py": [source]}))
    assert ReportLayout(summary).lines().rows[0].below == (
        "100.0% of the run in Grid.refine (solver/grid.py), including 100.0% in solve itself"
    )
    assert listed_functions(summary) == ["Grid.refine", "solve"]


def test_a_line_with_a_lambda_has_one_row():
    calling, called = own("fit", 4), own("fit.<locals>.<lambda>", 4)
    samples = [((called, LIBRARY, calling), "work", 3, 3), ((LIBRARY, calling), "work", 1, 1)]
    peak = MemoryPeak(3_000_000, 0, {calling: 1_000_000, called: 2_000_000})
    summary = made_up_summary([sampled_rank(0, *samples, memory=peak)])
    assert [(row.code_line, row.seconds) for row in summary.hot_rows] == [(calling, [4])]
    assert [row.megabytes for row in summary.memory_rows] == [[3]]
    traced = replace(summary, job=replace(summary.job, traced=True))
    assert [(row.code_line, row.seconds) for row in traced.hot_rows] == [(calling, [4])]


def test_a_caller_is_listed_only_for_time_that_no_function_under_it_explains():
    callers = own("run", 2), own("main", 1), line(9)
    hot = ((own("step", 3), *callers), "work", 80, 80)
    small = [((own(f"part{n}", 20 + n), own("load", 4), *callers), "work", 2, 2) for n in range(10)]
    assert listed_functions(made_up_summary([sampled_rank(0, hot, *small)])) == ["step", "load"]


def test_waiting_for_workers_takes_no_share():
    wait = CodeLine("/lib/python3.11/multiprocessing/pool.py", "ApplyResult.get", 1)
    parent = sampled_rank(0, ((wait, line(8)), "work", 3, 0), ((line(9),), "work", 1, 1))
    worker = sampled_rank(0, ((own("step", 2),), "work", 3, 3), worker=1)
    summary = replace(made_up_summary([parent]), workers=[worker])
    assert [row.cells[0] for row in ReportLayout(summary).lines().rows] == ["75.0%", "25.0%"]
    assert summary.remarks() == ["Waiting for workers took 3.000 s, which the shares leave out."]
    assert sum(call_paths(summary, summary.processes).values()) == 4


def test_time_that_no_sample_explains_is_stated():
    summary = made_up_summary([sampled_rank(0, ((line(1),), "work", 1, 1), ((), "work", 11, 0))])
    assert summary.other_time == {"Not seen": 11}
    assert "No sample shows what was done for 11.000 s." in summary.warnings()


def two_ranks(processor, core_wait):
    """Rank 1 works for 4 s, and rank 0 waits for it for 3 s of them."""
    work, wait = ((line(1),), "work"), ((line(2),), "mpi")
    fast = sampled_rank(0, (*work, 1, 1), (*wait, 3, 3), core_wait=0)
    slow = sampled_rank(1, (*work, 4, processor), core_wait=core_wait)
    calls = [Traffic(RecordedCall(line(2), "Barrier"), 1, 0, 3)]
    return made_up_summary([replace(fast, traffic=calls), slow])


def test_load_balance_and_communication_efficiency_are_the_standard_figures():
    summary = two_ranks(processor=4, core_wait=0)
    assert (summary.load_balance, summary.communication_efficiency) == (2.5 / 4, 1)
    assert ReportLayout(summary).ranks().below == "Load balance 62%, communication efficiency 100%."
    assert summary.busy() == [] and summary.verdict()[0].startswith("Uneven: rank 1")


def test_a_job_that_was_cut_short_or_lacks_a_rank_gets_no_figures_and_no_verdict():
    whole = two_ranks(processor=4, core_wait=0)
    first, second = whole.ranks
    for summary in (
        replace(whole, ranks=[first, replace(second, ending="stopped")]),
        replace(whole, ranks=[first, replace(second, failure="raised ValueError")]),
        replace(whole, job=replace(whole.job, ranks=3)),
    ):
        assert (ReportLayout(summary).ranks().below, summary.verdict()) == ("", [])


def test_a_busy_machine_is_named_and_neither_a_line_nor_the_messages():
    summary = two_ranks(processor=1, core_wait=3)
    assert "busy: rank 1 on node1 waited for a core for 3.000 s of 4.000 s" in summary.busy()[0]
    assert not re.search("Uneven|line|messages", " ".join(summary.verdict()))
    assert ReportLayout(summary).ranks().below.endswith("cannot be measured on a busy machine.")


def test_work_that_would_be_uneven_on_a_quiet_machine_is_still_called_so():
    assert "rank 1 on node1 worked for 3.000 s" in two_ranks(processor=3, core_wait=1).verdict()[0]


def test_a_wait_for_a_core_too_brief_to_be_called_busy_is_not_called_uneven_work():
    work, wait = ((line(1),), "work"), ((line(2),), "mpi")
    fast = sampled_rank(0, (*work, 0.4, 0.4), (*wait, 0.09, 0.09), core_wait=0)
    slow = sampled_rank(1, (*work, 0.49, 0.4), core_wait=0.09)
    calls = [Traffic(RecordedCall(line(2), "Barrier"), 1, 0, 0.09)]
    summary = made_up_summary([replace(fast, traffic=calls), slow])
    assert summary.busy() == []
    assert summary.verdict() == ["The ranks worked for about as long as each other."]


def test_a_traced_share_of_over_the_whole_is_explained(job):
    rank = made_up_rank(0, seconds=1.0)
    for seconds, is_explained in [(1.0, False), (2.5, True)]:
        timed = replace(rank, timings={CodeLine(str(job.path), "f", 1): Timing(3, seconds)})
        remarks = Summary(replace(job, ranks=1, traced=True), [timed]).remarks()
        assert any("over 100%" in remark for remark in remarks) == is_explained


def test_the_error_in_a_long_wait_for_a_core_is_not_called_uneven_work():
    work = (line(1),), "work", 9, 0.2
    ranks = [sampled_rank(rank, work, core_wait=wait) for rank, wait in enumerate([8.8, 8.6])]
    calls = [Traffic(RecordedCall(line(2), "Barrier"), 1, 0, 0)]
    (verdict,) = made_up_summary([replace(rank, traffic=calls) for rank in ranks]).verdict()
    assert verdict.startswith("So this run cannot show")


def test_a_flame_box_is_as_wide_as_its_samples_and_lies_under_its_caller():
    main, a, b = (CodeLine("job.py", name, 1) for name in ("main", "a", "b"))
    boxes = flame_boxes({(main, b, a): 20, (main, a): 50, (main,): 25, (main, b): 5})
    assert [(box.code_line, box.depth, box.left, box.width) for box in boxes] == [
        (main, 0, 0, 1),
        (a, 1, 0, 0.5),
        (b, 1, 0.5, 0.25),
        (a, 2, 0.5, 0.2),
    ]


def test_an_empty_table_is_blamed_on_the_decorator_only_if_there_is_one(job):
    assert "--include" in summary_of(job, {}, {}).warnings()[0]
    job.path.write_text("@profile\ndef never():\n    pass\n")
    assert "No function marked" in summary_of(replace(job, traced=True), {}, {}).warnings()[0]
