"""A timetable for a choice of lessons, from the minutes that they and their exercises state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pilab.course.exercises import Exercise
from pilab.course.lessons import Lesson
from pilab.course.model import Course
from pilab.course.routes import Route

# Lengths are in minutes, and times of day in minutes after midnight.
SLACK_PER_LESSON = 2  # for questions and for catching up, gathered before each pause
LONGEST_STRETCH = 90  # between pauses, unless a single lesson or exercise is longer
QUESTIONS = "Questions, and catching up"
BREAK, LUNCH = 10, 50
LUNCH_FROM, LUNCH_AT, LUNCH_BY = 11 * 60 + 30, 12 * 60 + 30, 14 * 60
HALF_A_DAY, LONGEST_DAY = 4 * 60 + 30, 8 * 60 + 30  # half a day has no lunch
EVENING, NIGHT = 18 * 60, 22 * 60  # only half a day goes on into the evening


@dataclass(frozen=True)
class Slot:
    day: int
    start: int  # minutes after midnight
    minutes: int
    what: str
    lesson: Lesson | None = None
    exercises: tuple[Exercise, ...] = ()
    own_work: int = 0  # The learners work by themselves for this many of its minutes.

    @property
    def end(self) -> int:
        return self.start + self.minutes


@dataclass(frozen=True)
class Timetable:
    slots: list[Slot]

    @property
    def own_work_minutes(self) -> int:
        return sum(slot.own_work for slot in self.slots)

    @property
    def own_work_share(self) -> float:
        """The share of the time, without lunch, that goes to exercises and activities."""
        working = sum(slot.minutes for slot in self.slots if slot.what != "Lunch")
        return self.own_work_minutes / working if working else 0.0

    def as_markdown(self) -> str:
        """Write the timetable as a table, for a page in lessons/ or in docs/."""
        lines = ["| Start | What | Exercises | Minutes |", "|---|---|---|---|"]
        for slot in self.slots:
            if slot.what == QUESTIONS:
                continue
            day = f"Day {slot.day}, " if self.slots[-1].day > 1 else ""
            start = f"{day}{slot.start // 60 % 24:02}:{slot.start % 60:02}"
            what = (
                f"[{slot.what}](../lessons/{slot.lesson.path.name})" if slot.lesson else slot.what
            )
            tasks = "; ".join(map(link_to_task, slot.exercises))
            lines.append(f"| {start} | {what} | {tasks} | {slot.minutes or ''} |")
        sentences = (
            f"Before each pause, {SLACK_PER_LESSON} minutes per lesson are left for questions. "
            f"The learners' own work takes {self.own_work_minutes} minutes, or "
            f"{self.own_work_share:.0%} of the time without lunch."
        )
        return "\n".join([*lines, "", sentences, ""])


def link_to_task(exercise: Exercise) -> str:
    return f"[{exercise.title}](../exercises/{exercise.name}/README.md)"


# Rows that have not yet been given a time. No pause comes between them.
_Teaching = list[Slot]


def timetable_of(course: Course, route: Route) -> Timetable:
    if route.exercises is None:
        chosen = [each for each in course.exercises if not each.is_stretch]
    else:
        chosen = [each for each in course.exercises if each.number in route.exercises]
    lessons = [course.lessons[number] for number in route.lessons]
    teaching = [piece for lesson in lessons for piece in _teaching_of(lesson, chosen)]
    opening = 60 * route.start.hour + route.start.minute
    longest = min(LONGEST_DAY, max(EVENING - opening, HALF_A_DAY), NIGHT - opening)
    days = _even_runs(teaching, lambda run: _minutes(_day_of(run, opening)), longest)
    slots = []
    for number, day in enumerate(days, 1):
        now = opening
        for slot in _day_of(day, opening):
            slots.append(replace(slot, day=number, start=now))
            now += slot.minutes
    return Timetable(slots)


def _teaching_of(lesson: Lesson, chosen: Sequence[Exercise]) -> list[_Teaching]:
    """The lesson shares a row with its exercises, and each activity has a row of its own.

    If that is too long to go without a pause, one may come before any exercise or activity.
    """
    exercises = tuple(each for each in chosen if each.lesson == lesson.name)
    practice = sum(each.minutes for each in exercises)
    title = f"{lesson.number:02} {lesson.title}"
    rest = [
        Slot(0, 0, each.minutes, each.title, own_work=each.minutes) for each in lesson.activities
    ]
    whole = [Slot(0, 0, lesson.minutes + practice, title, lesson, exercises, practice), *rest]
    if _minutes(_with_slack([whole])) <= LONGEST_STRETCH:
        return [whole]
    tasks = [
        Slot(0, 0, each.minutes, "Exercise", None, (each,), each.minutes) for each in exercises
    ]
    return [[slot] for slot in (Slot(0, 0, lesson.minutes, title, lesson), *tasks, *rest)]


def _day_of(run: list[_Teaching], opening: int) -> list[Slot]:
    """Lunch comes between the two lessons that bring it nearest to its usual time."""
    slots = _with_breaks(run)
    if _minutes(slots) > HALF_A_DAY:
        mornings = {opening + _minutes(_with_breaks(run[:cut])): cut for cut in range(1, len(run))}
        if times := [time for time in mornings if LUNCH_FROM <= time <= LUNCH_BY]:
            cut = mornings[min(times, key=lambda time: abs(time - LUNCH_AT))]
            slots = [*_with_breaks(run[:cut]), Slot(0, 0, LUNCH, "Lunch"), *_with_breaks(run[cut:])]
    return [*slots, Slot(0, 0, 0, "End")]


def _with_breaks(run: list[_Teaching]) -> list[Slot]:
    stretches = _even_runs(run, lambda some: _minutes(_with_slack(some)), LONGEST_STRETCH)
    pause = Slot(0, 0, BREAK, "Break")
    return [slot for stretch in stretches for slot in (pause, *_with_slack(stretch))][1:]


def _with_slack(run: list[_Teaching]) -> list[Slot]:
    slots = [slot for teaching in run for slot in teaching]
    slack = SLACK_PER_LESSON * sum(slot.lesson is not None for slot in slots)
    return [*slots, Slot(0, 0, slack, QUESTIONS)] if slack else slots


def _minutes(slots: list[Slot]) -> int:
    return sum(slot.minutes for slot in slots)


def _even_runs(
    course: list[_Teaching], length_of: Callable[[list[_Teaching]], int], longest: int
) -> list[list[_Teaching]]:
    """Cuts the course into the fewest runs that fit, as equal as can be: the least sum of squares.

    Filling each run in turn would leave a last day, or a last stretch, of one short lesson.
    """
    best: list[tuple[int, list[list[_Teaching]]]] = [(0, [])]  # for the first 0, 1, 2... lessons
    for end in range(1, len(course) + 1):
        ways: list[tuple[int, list[list[_Teaching]]]] = []
        for first in reversed(range(end)):
            run = course[first:end]
            if ways and length_of(run) > longest:
                break
            squares, runs = best[first]
            ways.append((squares + sum(map(_minutes, run)) ** 2, [*runs, run]))
        best.append(min(ways, key=lambda way: (len(way[1]), way[0])))
    return best[-1][1]
