from pathlib import Path

import pytest

from pilab.course.lessons import Lesson, lessons_in
from tests.lessons.minutes import counted_minutes, tally
from tests.support.commands import ROOT

LONGEST = 45


@pytest.mark.parametrize("lesson", lessons_in(ROOT), ids=lambda lesson: lesson.path.stem)
def test_a_lesson_states_the_minutes_that_it_takes(lesson):
    # A minute or two to spare lets a sentence be fixed without a new timetable.
    assert counted_minutes(lesson) <= lesson.minutes <= min(counted_minutes(lesson) + 2, LONGEST)


def test_all_that_a_class_reads_or_does_counts_but_asides_do_not():
    output = "a line of output\n" * 18
    text = "\n\n".join(
        [
            "word " * 195,
            f"```bash\nls\n```\n\n```text\n{output}\n...\n```\n\n```bash\nls\n```",
            "```bash\n# Save as work/a.sh\nls\n```",
            "![The description of a figure](a.png)",
            "**Predict:** Which?",
            "<details>\n<summary>Answer</summary>\n\nThe first one.\n\n</details>",
            f"<details>\n<summary>More</summary>\n\n{'word ' * 500}\n\n</details>",
        ]
    )
    lesson = Lesson(Path("a.md"), text)
    counts = {"words": 200, "lines": 20, "figures": 1, "commands": 2, "files": 1, "predictions": 1}
    assert tally(lesson) == counts
    assert counted_minutes(lesson) == 2 + 2 + 1 + 3 + 2 + 3
