"""A lesson's Markdown becomes the right cells."""

import os
import re
import shutil

import nbformat
import pytest
from markdown_it import MarkdownIt

from pilab.course.lessons import lessons_in
from pilab.course.links import destination, headings_of
from pilab.course.notebooks import SET_UP, notebook_files
from tests.support.commands import ROOT


@pytest.fixture
def cells_of(tmp_path):
    """The cells made of a lesson's body, as (kind, source), after its title and set-up."""
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/02_next.md").write_text("# Lesson 02: Next\n\n## Why `pi`, again?\n")

    def convert(body, name="01_topic", **saved_as):
        (tmp_path / f"lessons/{name}.md").write_text(f"# Title\n\n## Body\n\n{body}", **saved_as)
        notebook = nbformat.reads(notebook_files(tmp_path)[f"notebooks/{name}.ipynb"].decode(), 4)
        cells = [(cell.cell_type, cell.source.removeprefix("## Body")) for cell in notebook.cells]
        return [(kind, text.strip()) for kind, text in cells[1:] if text not in ("", SET_UP)]

    return convert


def test_every_lesson_becomes_a_valid_notebook_with_the_same_bytes_anywhere(tmp_path):
    for folder in ("lessons", "exercises", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    files = notebook_files(ROOT)
    assert files == notebook_files(tmp_path)
    for lesson in lessons_in(ROOT):
        notebook = nbformat.reads(files[f"notebooks/{lesson.path.stem}.ipynb"].decode(), 4)
        nbformat.validate(notebook)
        assert notebook.cells[1].source == SET_UP


def test_every_link_in_every_notebook_leads_to_a_file_of_the_workspace(workspace):
    files = notebook_files(ROOT)
    for name, content in files.items():
        for cell in nbformat.reads(content.decode(), 4).cells:
            html = MarkdownIt().render(cell.source) if cell.cell_type == "markdown" else ""
            for address in re.findall(r'(?:href|src)="([^"]+)"', html):
                if found := destination(address, workspace / name):
                    assert found[0].exists() or os.path.relpath(found[0], workspace) in files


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
        ("[`a`](glossary.md)", "[`a`](../lessons/glossary.md)"),
        ("[a](../code/a.py)", "[a](../code/a.py)"),
        ("[a](https://example.org/a.md)", "[a](https://example.org/a.md)"),
        ("`f[0](x)`", "`f[0](x)`"),
    ],
)
def test_links_are_rewritten_for_the_notebooks_folder(cells_of, written, in_notebook):
    assert cells_of(written) == [("markdown", in_notebook)]


def test_a_callout_becomes_a_coloured_box(cells_of):
    [(_, text)] = cells_of("> [!TIP]\n> Look\n> closely.\n\nOn we go.")
    box = '<div class="alert alert-success">\n\n**Tip**\n\nLook\nclosely.\n\n</div>'
    assert text == f"{box}\n\nOn we go."


def test_a_lesson_saved_on_windows_gives_the_same_cells(cells_of):
    body = "> [!NOTE]\n> Hello\n\n<!-- fails -->\n```bash\nfalse\n```\n"
    assert cells_of(body, newline="\r\n", encoding="utf-8-sig") == cells_of(body)


def test_each_exercise_gets_a_cell_before_the_key_points(cells_of, tmp_path):
    shutil.copytree(ROOT / "exercises/01_count_hits", tmp_path / "exercises/01_count_hits")
    task, check, key_points = cells_of("## Key points", name="01_estimating_pi")
    assert "(../exercises/01_count_hits/count_hits.py)" in task[1]
    assert check == ("code", "%%shell --may-fail\npilab check 1")
    assert key_points == ("markdown", "## Key points")


def test_headings_get_the_names_that_github_gives_them():
    text = "# What's *new*?\n\n## Run `a.py`\n\n```\n# code\n```\n\n## Run `a.py`"
    assert [each.slug for each in headings_of(text)] == ["whats-new", "run-apy", "run-apy-1"]
