import math

from pilab.checks import lookup

WEEK = 995.38
SIGNPOSTS = {"main", "run", "clean", "is_repeat", "<genexpr>"}


def ask(learner, name, judge):
    answer = learner.value(name)
    answer.expect(answer.value is not None, "an answer")
    learner.compare(lookup, [(name,)], judge=lambda got, right, _: judge(got, right), called=str)


def number_in(answer):
    """A number, even if it was written in quotes."""
    try:
        return float(answer.value)
    except (TypeError, ValueError):
        answer.fail("a number, such as 12.5")


def test_the_takings_are_those_of_the_half_week(learner):
    def judge(answer, right):
        takings = number_in(answer)
        cause = "That is the whole week. Run the program on work/half." if takings == WEEK else ""
        expected = "the number after Takings, in the report on 300 trips"
        answer.expect(math.isclose(takings, right, abs_tol=0.005), expected, cause)

    ask(learner, "TAKINGS", judge)


def test_the_hotspot_is_where_the_path_ends(learner):
    def judge(answer, right):
        name = str(answer.value).strip().partition("(")[0].replace(":", ".").rpartition(".")[2]
        cause = ""
        if name in SIGNPOSTS:
            cause = f"{name} is on the path, but its hottest line calls more of the package."
        elif name in ("uuid5", "strftime"):
            cause = f"{name} belongs to Python's library. Which function of the package calls it?"
        answer.expect(name.lower() == right, "the name of the last function on the path", cause)

    ask(learner, "HOTSPOT", judge)


def test_the_growth_is_that_of_the_hits(learner):
    def judge(answer, right):
        growth = number_in(answer)
        cause = (
            "The two numbers are swapped." if math.isclose(growth * right, 1, rel_tol=0.1) else ""
        )
        expected = "its Hits for the week, divided by its Hits for the half week"
        answer.expect(math.isclose(growth, right, rel_tol=0.1), expected, cause)

    ask(learner, "GROWTH", judge)


def test_the_speed_up_is_that_of_the_whole_program(learner):
    def judge(answer, right):
        gain = number_in(answer)
        cause = (
            "A speed-up is the old time divided by the new, so no gain at all is 1."
            if gain < 1
            else ""
        )
        expected = "the time of run, divided by that time without the time of ranked"
        answer.expect(1 <= gain < right + 0.05, expected, cause)

    ask(learner, "BEST_SPEED_UP", judge)
