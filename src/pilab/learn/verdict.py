"""How an answer did in an exercise's checks."""

from dataclasses import dataclass

from pilab.course.exercises import Exercise


@dataclass(frozen=True)
class Check:
    """How one of an exercise's checks went."""

    name: str
    outcome: str  # passed, failed, skipped, or waiting behind a failure
    message: str

    @property
    def sentence(self) -> str:
        return as_sentence(self.name)


@dataclass(frozen=True)
class Verdict:
    """How each check went, for one answer."""

    exercise: Exercise
    checks: list[Check]

    @property
    def failure(self) -> Check | None:
        """The first check that did not pass."""
        return next((check for check in self.checks if check.outcome != "passed"), None)

    @property
    def passed(self) -> bool:
        return self.failure is None


def as_sentence(check_name: str) -> str:
    return check_name.removeprefix("test_").replace("_", " ")
