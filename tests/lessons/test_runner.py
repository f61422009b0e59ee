"""The runner catches each way in which a lesson can be wrong."""

import pytest

from pilab.authoring.matching import align
from tests.lessons.blocks import work_through

BROKEN = {
    "exited 1": "```bash\nfalse\necho carried on\n```",
    "exited 0": "<!-- fails -->\n```bash\ntrue\n```",
    "but the output was": "```bash\necho 1\n```\n```text\n2\n```",
    "no command comes before": "```text\ninvented\n```",
    "nothing checks this": "```sh\nfalse\n```",
    "gives no reason": "<!-- not run -->\n```bash\nfalse\n```",
    "unknown note": "<!-- varies -->\n```bash\ntrue\n```",
    "is not in": "<!-- excerpt: a.py -->\n```python\nx = 1\n```",
}


@pytest.mark.parametrize("complaint", BROKEN)
def test_a_broken_lesson_is_caught(complaint, tmp_path):
    (tmp_path / "a.py").write_text("x = 2")
    (tmp_path / "lesson.md").write_text(BROKEN[complaint])
    (problem,) = work_through(tmp_path / "lesson.md", tmp_path)
    assert complaint in problem


@pytest.mark.parametrize(
    ("shown", "got", "notes", "matches"),
    [
        ("7 hits, 0.5 s", "7 hits,  12.25 s", ["timings"], True),
        ("7 hits, 0.5 s", "8 hits, 0.5 s", ["timings"], False),
        ("pi is 3.141582", "pi is 3.141583", ["timings"], False),
        ("7 hits", "1,008 hits", ["numbers"], True),
        ("7 hits", "7 misses", ["numbers"], False),
        ("a\nb", "b\na", [], False),
        ("a\nb", "b\na", ["any order"], True),
        ("a\na", "a\nb", ["any order"], False),
        ("a", "a\nb", [], False),
        (
            "a",
            "[head:7] plm:ssh: Warning: setpgid(9,9) failed in parent with errno=13\na",
            [],
            True,
        ),
        ("a", "[head:7] plm:ssh: Error: setpgid(0,0) failed in child\na", [], False),
        ("a\n...\nd", "a\nb\nc\nd", [], True),
    ],
)
def test_output_matches_only_as_the_notes_allow(shown, got, notes, matches):
    assert (align(shown, got, notes) is not None) == matches
