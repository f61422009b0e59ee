import itertools
import numbers

SECONDS = {"read_card": 3, "sharpen": 44, "steady": 5, "shrink": 20, "brightness": 8}


def amdahl(serial, cores):
    return 1 / (serial + (1 - serial) / cores)


def fraction(*lines):
    return sum(SECONDS[line] for line in lines) / sum(SECONDS.values())


SERIAL = fraction("read_card", "steady")


def test_the_speed_up_follows_the_law(learner):
    for serial, cores in [(0.2, 4), (0.05, 100), (0.0, 8), (1.0, 8), (0.3, 1)]:
        gain = learner.call("speed_up", serial, cores)
        right = amdahl(serial, cores)
        if 0 < serial < 1 < cores:
            for mistake, cause in [
                (1 / right, "That is the new time over the old. Speed-up is the other way up."),
                (amdahl(1 - serial, cores), "It is the serial part that cores cannot divide."),
                (right / cores, "That is the efficiency: the speed-up for each core."),
                (serial + (1 - serial) * cores, "Add up the two times, not the two speeds."),
            ]:
                gain.rule_out(mistake, f"{right:.7g}", cause)
        gain.expect_equal(right, "Only the work that is not serial is divided. Check the brackets.")


def test_the_limit_depends_on_the_serial_work_alone(learner):
    for serial in (0.2, 0.001, 1.0):
        most = learner.call("limit", serial)
        if serial < 1:
            cause = "With endless cores the shared work takes no time. Which part is left?"
            most.rule_out(1 / (1 - serial), f"{1 / serial:g}", cause)
        cause = "Let the cores in the law grow without end: one of its two terms vanishes."
        most.expect_equal(1 / serial, cause, tolerance=1e-4)


def test_the_serial_fraction_comes_from_the_profile(learner):
    serial = learner.value("SERIAL_FRACTION")
    expected = "the fraction of the time that cannot be shared"
    is_fraction = isinstance(serial.value, numbers.Real) and 0 <= serial.value <= 1
    serial.expect(is_fraction, expected, "Give a number from 0 to 1, not seconds or per cent.")
    for mistake, cause in [
        (1 - SERIAL, "That is the fraction that can be shared."),
        (SERIAL * 0.8, "The table is in seconds, and they do not add up to 100."),
        (fraction("read_card"), "One more line is serial. Which needs its photos in order?"),
        (fraction("steady"), "One more line is serial. Which cannot use more than one core?"),
        (SERIAL + fraction("brightness"), "A sum can be regrouped: it is a reduction."),
        (
            fraction("read_card", "brightness"),
            "A sum can be regrouped, but a chain of results cannot.",
        ),
        (1 - fraction("sharpen"), "More than the hotspot can be shared."),
    ]:
        serial.rule_out(mistake, expected, cause, tolerance=0.02)
    cause = "Add the seconds of the lines that cannot be shared, and divide by the whole time."
    serial.expect(abs(serial.value - SERIAL) < 0.001, expected, cause)


def test_the_cores_are_the_fewest_that_give_a_speed_up_of_six(learner):
    cores = learner.value("CORES_FOR_SIX")
    expected = "the fewest cores with a speed-up of 6 or more"
    is_whole = isinstance(cores.value, numbers.Real) and cores.value >= 1 and cores.value % 1 == 0
    cores.expect(is_whole, expected, "Give a whole number of cores.")
    fewest = next(n for n in itertools.count(1) if amdahl(SERIAL, n) >= 6)
    verdict = "Fewer would do." if cores.value > fewest else "That is not enough."
    cause = f"That many give a speed-up of {amdahl(SERIAL, cores.value):.2f}. {verdict}"
    cores.expect(cores.value == fewest, expected, cause)
