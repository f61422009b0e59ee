"""A lesson's Markdown becomes the right cells."""

import re
import shutil

import nbformat
import pytest
from markdown_it import MarkdownIt

from pilab.course.lessons import lessons_in
from pilab.course.links import destination
from pilab.course.material import INSTRUCTOR_ONLY
from pilab.course.notebooks import CHECK, SET_UP, TRY_OUT, notebook_files
from pilab.course.structure import structure_of
from tests.support.commands import ROOT


@pytest.fixture
def cells_of(tmp_path):
    """The cells made of a lesson's body, as (kind, source), after its title and set-up."""
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/glossary.md").write_text("# Glossary\n\n[b](02_next.md)")
    (tmp_path / "lessons/02_next.md").write_text("# Lesson 02: Next\n\n## Why `pi`, again?\n")

    def convert(body, name="01_topic", **saved_as):
        (tmp_path / f"lessons/{name}.md").write_text(f"# Title\n\n## Body\n\n{body}", **saved_as)
        notebook = nbformat.reads(notebook_files(tmp_path)[f"notebooks/{name}.ipynb"].decode(), 4)
        cells = [(cell.cell_type, cell.source.removeprefix("## Body")) for cell in notebook.cells]
        return [(kind, text.strip()) for kind, text in cells[1:] if text not in ("", SET_UP)]

    return convert


def test_every_lesson_becomes_a_valid_notebook_with_the_same_bytes_anywhere(tmp_path):
    for folder in ("lessons", "exercises", "docs", "code"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    files = notebook_files(ROOT)
    assert files == notebook_files(tmp_path)
    for lesson in lessons_in(ROOT):
        notebook = nbformat.reads(files[f"notebooks/{lesson.path.stem}.ipynb"].decode(), 4)
        nbformat.validate(notebook)
        assert notebook.cells[1].source == SET_UP


def test_every_link_in_every_notebook_leads_to_a_file_of_the_workspace_that_is_not_markdown(
    workspace,
):
    files = notebook_files(ROOT)
    for name, content in files.items():
        for cell in nbformat.reads(content.decode(), 4).cells:
            html = MarkdownIt().render(cell.source) if cell.cell_type == "markdown" else ""
            for address in re.findall(r'(?:href|src)="([^"]+)"', html):
                if found := destination(address, workspace / name):
                    assert found[0].exists() and found[0].suffix != ".md", f"{name}: {address}"


@pytest.mark.parametrize(
    ("block", "cell"),
    [
        ("```bash\nls\n```", "%%shell\nls"),
        ("<!-- fails; timings -->\n```bash\nfalse\n```", "%%shell --may-fail\nfalse"),
        ("```bash\npilab check 1\n```", "%%shell --may-fail\npilab check 1"),
        ("```python\n# Save as work/a.py\n```", "%%save work/a.py\n# Save as work/a.py"),
        ("```ipython\n%lprun -f f f()\n```", "%lprun -f f f()"),
    ],
)
def test_a_block_that_can_run_becomes_a_cell(cells_of, block, cell):
    assert cells_of(block) == [("code", cell)]


@pytest.mark.parametrize(
    ("note", "advice"), [("not run: it hangs", "Terminal"), ("on cluster: --nodes 2", "cluster")]
)
def test_a_block_that_cannot_run_stays_text_and_says_where_to_type_it(cells_of, note, advice):
    [(kind, text)] = cells_of(f"<!-- {note} -->\n```bash\nsinfo\n```\n\n```text\nidle\n```")
    assert kind == "markdown"
    assert "```bash\nsinfo\n```" in text and advice in text
    assert "<!--" not in text and "<details>" not in text


def test_a_folded_answer_stays_whole_and_folded(cells_of):
    answer = "<details>\n<summary>Answer</summary>\n\n```bash\n## not a heading\n```\n\n</details>"
    assert cells_of(answer) == [("markdown", answer)]


def test_our_output_is_folded_below_the_cell(cells_of):
    _, (kind, text) = cells_of("```bash\necho 3\n```\n\n```text\n3\n```")
    assert kind == "markdown"
    assert re.fullmatch(r"<details>.*\n\n```text\n3\n```\n\n</details>", text)


@pytest.mark.parametrize(
    ("written", "in_notebook"),
    [
        ("[a](02_next.md)", "[a](02_next.ipynb)"),
        ("[a](02_next.md#why-pi-again)", "[a](02_next.ipynb#Why-pi,-again?)"),
        ("[a](#body)", "[a](#Body)"),
        ("![a\nb](figures/a.png)", "![a\nb](../lessons/figures/a.png)"),
        ("[`a`](glossary.md)", "[`a`](pages/lessons/glossary.ipynb)"),
        ("[a](../code/a.py)", "[a](../code/a.py)"),
        ("[a](https://example.org/a.md)", "[a](https://example.org/a.md)"),
        ("`f[0](x)`", "`f[0](x)`"),
    ],
)
def test_links_are_rewritten_for_the_notebooks_folder(cells_of, written, in_notebook):
    assert cells_of(written) == [("markdown", in_notebook)]


def test_a_lesson_can_give_other_steps_in_a_notebook(cells_of):
    body = (
        "<!-- in notebooks: Press ■:\nit stops. -->\nPress Ctrl-C.\n\n"
        "<!-- not in notebooks -->\n```bash\nnano\n```\n\n"
        "<!-- not in notebooks -->\n## Install\n\n### Windows\n\n```bash\nwsl\n```\n\n## Next"
    )
    assert cells_of(body) == [("markdown", "Press ■:\nit stops."), ("markdown", "## Next")]


def test_a_replaced_list_does_not_swallow_the_next_paragraph(cells_of):
    assert cells_of("<!-- in notebooks: - new -->\n- old\n\nNext") == [
        ("markdown", "- new\n\nNext")
    ]


def test_the_first_notebook_asks_for_nothing_that_only_a_terminal_needs():
    text = notebook_files(ROOT)["notebooks/00_setup.ipynb"].decode().lower()
    assert not [word for word in ("wsl", "activate", "nano", "pilab init ~") if word in text]


@pytest.mark.parametrize("page", INSTRUCTOR_ONLY, ids=str)
def test_a_link_to_an_instructors_page_becomes_text_and_makes_no_notebook(cells_of, tmp_path, page):
    (tmp_path / page).parent.mkdir(exist_ok=True)
    (tmp_path / page).write_text("# The answers")
    assert cells_of(f"See [this](../{page}#top).") == [("markdown", "See this.")]
    assert not [each for each in notebook_files(tmp_path).values() if b"The answers" in each]


def test_a_callout_becomes_a_coloured_box(cells_of):
    [(_, text)] = cells_of("> [!TIP]\n> Look\n> closely.\n\nOn we go.")
    box = '<div class="alert alert-success">\n\n**Tip**\n\nLook\nclosely.\n\n</div>'
    assert text == f"{box}\n\nOn we go."


def test_a_lesson_saved_on_windows_gives_the_same_cells(cells_of):
    body = "> [!NOTE]\n> Hello\n\n<!-- fails -->\n```bash\nfalse\n```\n"
    assert cells_of(body, newline="\r\n", encoding="utf-8-sig") == cells_of(body)


@pytest.mark.parametrize(
    ("commands", "cells"),
    [
        ("python a.py\npilab check 1", [f"{TRY_OUT}\npython a.py", CHECK.format(1)]),
        ("python a.py", [f"{TRY_OUT}\npython a.py", CHECK.format(1)]),
        ("pilab watch 1", [CHECK.format(1)]),
    ],
)
def test_a_task_comes_before_the_key_points_with_cells_for_its_commands_and_its_check(
    cells_of, tmp_path, commands, cells
):
    folder = tmp_path / "exercises/01_count_hits"
    shutil.copytree(ROOT / "exercises/01_count_hits", folder)
    lesson = "**Lesson:** [Next](../../lessons/01_topic.md)"
    task = f"# Exercise 01: Go\n\n{lesson}\n\n## Check\n\n```bash\n{commands}\n```\n"
    (folder / "README.md").write_text(task)
    made = cells_of("[a](../exercises/01_count_hits/README.md)\n\n## Key points")
    link, title, advice, heading, key_points = (text for kind, text in made if kind == "markdown")
    assert link == "[a](#Exercise-01:-Go)" and title.startswith("### Exercise 01: Go\n")
    assert "(../exercises/01_count_hits/count_hits.py)" in advice and heading == "#### Check"
    assert [text for kind, text in made if kind == "code"] == cells
    assert made[-1][1] == key_points == "## Key points"


def test_no_cell_needs_a_file_that_only_a_fold_saves():
    """Run All passes over what is folded."""
    for lesson in lessons_in(ROOT):
        saved, only_in_a_fold = set(), set()
        for block in lesson.blocks():
            if block.save_as:
                (only_in_a_fold if block.folded else saved).add(block.save_as)
            elif block.language == "bash" and not block.folded and "not run" not in block.notes:
                assert not [each for each in only_in_a_fold - saved if each in block.content]


def test_headings_get_the_names_that_github_gives_them():
    text = "# What's *new*?\n\n## Run `a.py`\n\n```\n# code\n```\n\n## Run `a.py`"
    assert [each.slug for each in structure_of(text).headings] == [
        "whats-new",
        "run-apy",
        "run-apy-1",
    ]
