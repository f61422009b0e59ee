"""The index gives the order of the lessons."""

import pytest

from pilab.course.lessons import lessons_in


@pytest.mark.parametrize(
    ("index", "order"),
    [
        (None, "01 02 16"),
        ("| [a](01_a.md) | ? |\n| [c](16_c.md) | ? |\n| [b](02_b.md) | ? |", "01 16 02"),
        ("1. [c](./16_c.md#top)\r\n2. **[b](02_b.md)**\r\n", "16 02 01"),
        ("See [c](16_c.md).\n\n- [b](02_b.md), before [c](16_c.md)\n- [a](01_a.md)", "02 01 16"),
        ("- [b](02_b.md)\n- [gone](03_x.md)\n- [a](01_a.md)\n- [b](02_b.md)", "02 01 16"),
    ],
)
def test_lessons_come_as_listed_and_then_by_number(tmp_path, index, order):
    (tmp_path / "lessons").mkdir()
    for name in ("01_a", "02_b", "16_c"):
        (tmp_path / f"lessons/{name}.md").write_text("# Title")
    if index:
        (tmp_path / "lessons/index.md").write_text(index)
    assert [f"{lesson.number:02}" for lesson in lessons_in(tmp_path)] == order.split()
