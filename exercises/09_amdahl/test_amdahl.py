import numbers

from pilab.checks import lookup, seeded

FRACTIONS = [1.0, 0.999, 0.5, 0.3, 0.07, 0.001, 0.000003]


def some_machines(random, size):
    return random.choice([0.0, *FRACTIONS]), random.randint(1, 4**size)


def test_the_speed_up_follows_the_law(learner):
    gain = learner.call("speed_up", 0.2, 4)
    for mistake, cause in [
        (0.4, "That is the new time divided by the old. Divide old by new."),
        (1 / 0.85, "It is the serial part that cores cannot divide."),
        (0.625, "That is the efficiency: the speed-up for each core."),
        (3.4, "Add up the two times, not the two speeds."),
        (5.2, "Brackets are missing: divide 1 by the whole of the new time."),
    ]:
        gain.rule_out(mistake, "2.5", cause)
    gain.expect_equal(2.5)
    learner.compare("speed_up", seeded(some_machines, count=100))


def test_the_limit_depends_on_the_serial_work_alone(learner):
    most = learner.call("limit", 0.2)
    most.rule_out(1.25, "5.0", "With unlimited cores the shared work takes no time. What is left?")
    most.rule_out(0.2, "5.0", "That is the new time divided by the old. Divide old by new.")
    most.expect_equal(5.0, tolerance=1e-4)
    learner.compare("limit", [(fraction,) for fraction in FRACTIONS], tolerance=1e-4)


def test_the_serial_fraction_comes_from_the_profile(learner):
    serial = learner.value("SERIAL_FRACTION")
    expected = "the fraction of the time that cannot be shared"
    is_fraction = isinstance(serial.value, numbers.Real) and 0 <= serial.value <= 1
    serial.expect(is_fraction, expected, "Give a number from 0 to 1, not seconds or a percentage.")

    def judge(serial, right, _):
        for mistake, cause in [
            (1 - right, "That is the fraction that can be shared."),
            (right * 0.8, "The table is in seconds, and they do not add up to 100."),
            (3 / 80, "One more line is serial. Which needs its photos in order?"),
            (5 / 80, "One more line is serial. Which cannot use more than one core?"),
            (16 / 80, "A sum can be regrouped: it is a reduction."),
            (11 / 80, "A sum can be regrouped, but a chain of results cannot."),
            (36 / 80, "More than the hotspot can be shared."),
        ]:
            serial.rule_out(mistake, expected, cause, tolerance=0.02)
        serial.expect(abs(serial.value - right) < 0.001, expected)

    learner.compare(lookup, [("SERIAL_FRACTION",)], judge=judge, called=str)


def test_the_cores_are_the_fewest_that_give_a_speed_up_of_six(learner):
    cores = learner.value("CORES_FOR_SIX")
    expected = "the fewest cores with a speed-up of 6 or more"
    is_whole = isinstance(cores.value, numbers.Real) and cores.value >= 1 and cores.value % 1 == 0
    cores.expect(is_whole, expected, "Give a whole number of cores.")
    gain = learner.call("speed_up", learner.value("SERIAL_FRACTION").value, cores.value).value

    def judge(cores, right, _):
        verdict = "Fewer are enough." if cores.value > right else "That is not enough."
        cause = f"That many give a speed-up of {gain:.2f}. {verdict}"
        cores.expect(cores.value == right, expected, cause)

    learner.compare(lookup, [("CORES_FOR_SIX",)], judge=judge, called=str)
