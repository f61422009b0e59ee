"""An instructor makes a course, checks it, and hands it out."""

import shutil

import pytest

from pilab.authoring.review import review_course
from pilab.authoring.scaffold import copy_stock, new_course, new_exercise
from pilab.base.errors import UsageError
from tests.support.commands import pilab
from tests.support.courses import write_course

LESSON = """# Lesson 80: Ours

**Time:** 5 minutes

**Needs:** [lesson 03](03_fixing_the_hotspot.md)

```bash
echo hello
```

```text
hello
```
"""


@pytest.fixture
def course(tmp_path):
    folder = write_course(
        tmp_path / "our course", "lessons = [80]", **{"lessons__80_ours.md": LESSON}
    )
    new_exercise(folder, "Spread of")
    return folder


def test_a_new_course_is_small_and_never_made_over_another(tmp_path):
    assert pilab("course", "new", tmp_path).ok
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "course.toml"]
    assert "there already" in pilab("course", "new", tmp_path).stderr
    assert [path.name[:3] for path in copy_stock(tmp_path, "2")] == ["02_"]


@pytest.mark.slow
def test_a_scaffolded_exercise_works_and_a_skipped_prerequisite_is_a_warning(course):
    finished = pilab("course", "check", course, "--run")
    assert finished.ok and "solution of 1 exercise." in finished.stdout, finished.stdout
    assert "Warning: Lesson 80 builds on lesson 03, which is left out." in finished.stdout
    assert "09:17" in finished.stdout  # 5 minutes, 10 for the exercise, and 2 for questions


@pytest.mark.slow
def test_each_kind_of_fault_is_named(course):
    starter, solution = (
        course / top / "80_spread_of/spread_of.py" for top in ("exercises", "solutions")
    )
    solution.write_text(starter.read_text())
    new_exercise(course, "easy")
    shutil.copy(course / "solutions/81_easy/easy.py", course / "exercises/81_easy")
    write_course(course, "lessons = [80]", **{"lessons__81_spare.md": LESSON})
    broken = LESSON.replace("echo hello", "echo bye") + "\n[x](gone.md)\n\n```bash\nfalse\n```\n"
    broken += "\n**Predict:** Which?\n\n- **A.** This\n"
    (course / "lessons/80_ours.md").write_text(broken)
    review = review_course(course, run_blocks=True)
    faults = [remark.text for remark in review.faults]
    wanted = ["gone.md", "solutions/80_spread_of/spread_of.py fails", "easy.py passes", "exited 1"]
    assert [sum(text in fault for fault in faults) for text in wanted] == [1] * 4, faults
    warnings = "".join(remark.text for remark in review.remarks if not remark.is_fault)
    assert "81_spare.md is not used" in warnings and "bye" in warnings
    assert "Question 80.1 cannot be voted on" in warnings


def test_a_command_that_was_stopped_half_way_is_finished_by_running_it_again(course, tmp_path):
    new_course(tmp_path)[-1].unlink()
    assert all(path.is_file() for path in new_course(tmp_path))
    shutil.rmtree(course / "solutions")
    made = new_exercise(course, "spread_of")
    assert all(path.is_file() and "80_spread_of" in path.parts for path in made)
    with pytest.raises(UsageError, match="80_spread_of already"):
        new_exercise(course, "spread_of")


@pytest.mark.slow
def test_the_site_of_a_course_has_its_lessons_and_slides_alone(course, tmp_path):
    assert pilab("site", tmp_path / "site", "--course", course).ok
    assert [path.name for path in tmp_path.glob("site/*/[0-9][0-9]_o*")] == ["80_ours.html"] * 2
    assert not list(tmp_path.glob("site/lessons/0*"))
