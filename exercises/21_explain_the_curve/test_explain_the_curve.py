import numbers

CAUSES = {"A": "pieces", "B": "serial", "C": "messages", "D": "cores"}
WOULD_SHOW = {
    "serial": "A serial part makes a smooth curve that always rises, close to the fitted law.",
    "messages": "A cost that grows with the ranks makes a rounded peak, then a clear fall.",
    "pieces": "A few large pieces make flat stretches with jumps between them.",
    "cores": "Too few cores make an ideal line, one sharp corner, and no gain after it.",
}


def number(learner, name):
    answer = learner.value(name)
    answer.expect(isinstance(answer.value, numbers.Real), "a number", "Write it without quotes.")
    return answer


def test_each_curve_has_the_shape_of_its_cause(learner):
    for study, cause in CAUSES.items():
        answer = learner.value(f"CAUSE_OF_{study}")
        word = str(answer.value).strip().lower()
        words = ", ".join(map(repr, WOULD_SHOW))
        answer.expect(word in WOULD_SHOW, f"one of {words}", "Check the spelling.")
        advice = f"{WOULD_SHOW[word]} Is that what {study.lower()}.csv shows?"
        answer.expect(word == cause, "another cause", advice)


def test_the_steps_tell_the_number_of_pieces(learner):
    answer = number(learner, "PIECES")
    cause = "Time stops falling for good once every piece has a rank. Where is the last jump?"
    answer.expect(answer.value == 12, "another number", cause)


def test_the_corner_tells_the_number_of_cores(learner):
    answer = number(learner, "CORES")
    cause = "Find the last count at which every rank still had a core to itself."
    answer.expect(answer.value == 6, "another number", cause)


def test_the_serial_part_is_given_in_seconds(learner):
    answer = number(learner, "SERIAL_SECONDS")
    expected = "the seconds that no number of ranks removes"
    answer.rule_out(0.15, expected, "That is the fraction. Of how many seconds?", 0.1)
    answer.rule_out(15.0, expected, "That is the percentage. Of how many seconds?", 0.05)
    answer.rule_out(12.2, expected, "The time on 16 ranks still holds some shared work.", 0.05)
    answer.expect(abs(answer.value - 9) <= 0.5, expected, "Use the fraction that was fitted.")


def test_the_forecast_divides_only_the_shared_part(learner):
    answer = number(learner, "SECONDS_ON_64")
    expected = "the time by Amdahl's law"
    answer.rule_out(60 / 64, expected, "That divides the serial part too.", 0.1)
    answer.rule_out(12.2 / 4, expected, "From 16 cores to 64, only the shared part shrinks.", 0.1)
    answer.rule_out(6.12, expected, "That is the speed-up. Give the time.", 0.05)
    cause = "Add the serial seconds to one core's share of the other seconds."
    answer.expect(abs(answer.value - (9 + 51 / 64)) <= 0.5, expected, cause)
