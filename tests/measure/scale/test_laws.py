import pytest

from pilab.measure.scale.findings import remarks
from pilab.measure.scale.laws import ScaleRun, Spread, Study, best_amdahl, law_of, points_of


def points(times, weak=False, cores=1000):
    runs = [ScaleRun(ranks, seconds, cores=min(ranks, cores)) for ranks, seconds in times.items()]
    return points_of(Study(runs, weak))


def test_a_point_is_the_median_of_the_runs_that_worked():
    runs = [
        ScaleRun(1, 12),
        ScaleRun(1, 11),
        ScaleRun(1, 50),
        ScaleRun(4, 4),
        ScaleRun(4, 3),
        ScaleRun(4, 6),
    ]
    failures = [ScaleRun(4, None, "exit status 1"), ScaleRun(8, None, "timed out")]
    _, four = points_of(Study(runs + failures))
    assert (four.runs, four.seconds, four.speed_up) == (3, Spread(3, 4, 6), Spread(2, 3, 4))
    assert four.efficiency.median == 0.75


def test_in_weak_scaling_an_unchanged_time_is_perfect():
    _, two, four = points({1: 8, 2: 8, 4: 10}, weak=True)
    assert (two.efficiency.median, two.speed_up.median) == (1, 2)
    assert (four.efficiency.median, four.speed_up.median) == (0.8, 3.2)


@pytest.mark.parametrize("counts", [[1, 2], [1, 2, 4, 16], [2, 3, 8], [4, 64]])
@pytest.mark.parametrize("serial", [0, 0.03, 0.4, 1])
def test_amdahls_law_is_recovered_from_its_own_times_whatever_the_baseline(counts, serial):
    strong = points({n: 7 * (serial + (1 - serial) / n) for n in counts})
    law = best_amdahl(strong)
    assert law.serial == pytest.approx(serial, abs=1e-9)
    assert law.worst_miss(strong) < 1e-9


def test_points_with_more_ranks_than_cores_do_not_move_the_fit():
    measured = points({1: 10, 2: 5.5, 4: 9, 8: 30}, cores=2)
    assert [point.crowded for point in measured] == [False, False, True, True]
    assert best_amdahl(measured).serial == pytest.approx(0.1)
    assert best_amdahl(points({1: 10, 2: 10}, cores=1)) is None


def test_times_that_no_serial_fraction_explains_show_as_a_miss():
    for times, serial in [({1: 10, 2: 2}, 0), ({1: 10, 2: 20}, 1)]:
        law = best_amdahl(points(times))
        assert law.serial == serial
        assert law.worst_miss(points(times)) > 0.5


@pytest.mark.parametrize(
    ("times", "weak", "told"),
    [
        ({1: 1.0, 2: 1.002}, True, "cannot show the serial fraction"),
        ({1: 0.5, 2: 0.6, 4: 0.8}, True, "Overhead: 4 ranks took 60% longer than 1 rank."),
        ({1: 0.1, 2: 1.1}, True, "start --ranks from 2"),
        ({1: 0.1, 2: 1.1, 3: 0.6}, False, "start --ranks from 2"),
        ({1: 0.3, 4: 0.63, 16: 0.37}, False, "start --ranks from 4"),
        ({1: 10, 2: 10, 4: 3.3, 8: 1.4}, False, "misses a point"),
        ({1: 10, 2: 2}, False, "well over 100%"),
    ],
)
def test_no_serial_fraction_is_claimed_that_the_times_cannot_support(times, weak, told):
    study, measured = Study([], weak), points(times, weak)
    said = " ".join(remarks(study, measured))
    assert law_of(study, measured) is None
    assert told in said
    assert "% serial" not in said


def test_one_that_they_do_support_is_given():
    said = " ".join(remarks(Study([]), points({1: 10, 2: 6, 4: 4})))
    assert "20.0% serial, a speed-up of 5.0 at most" in said


def runs_beside(free_cores):
    return [ScaleRun(2, 1, free_cores=each) for each in free_cores]


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("times", [{1: 10, 2: 9.9}, {1: 10, 2: 15}, {1: 10, 2: 2}])
def test_a_busy_machine_is_named_and_the_program_is_not_blamed(times, weak):
    study, measured = Study(runs_beside([0.2, 1, 2]), weak), points(times, weak)
    [said] = remarks(study, measured)
    assert said.startswith("The machine was busy: other programs left 1.0 cores free.")
    assert law_of(study, measured) is None


def test_light_or_brief_load_is_not_called_busy_nor_are_ranks_beyond_the_cores():
    study = Study(runs_beside([0, 1.7, 1.9]))
    assert law_of(study, points({1: 10, 2: 6, 4: 7}, cores=2)).serial == pytest.approx(0.2)
