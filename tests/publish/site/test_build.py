"""What the site holds, and what `pilab site` does to a folder."""

import posixpath
import re
import shutil
from html import unescape
from urllib.parse import unquote

import pytest

from pilab.course.exercises import exercises_in
from pilab.publish.render.maths import formula_html
from pilab.publish.site.build import build_site, site_of
from tests.support.commands import ROOT, pilab

FOR_INSTRUCTORS = {"docs/instructor-guide.html", "docs/lesson-notes.html", "docs/quiz.html"}


@pytest.fixture
def course(tmp_path):
    """A small course: one page and one exercise."""
    root = tmp_path / "course"
    shutil.copytree(ROOT / "exercises/01_count_hits", root / "exercises/01_count_hits")
    for name, text in {
        "lessons/index.md": "# Home",
        "lessons/01_estimating_pi.md": "# Lesson 01: Pi",
        "code/a.py": '"""Is <b>1</b> | 2?"""\nprint("</code><script>")\n',
    }.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root


def home_of(course, body, **saved_as):
    (course / "lessons/index.md").write_text(f"# Home\n\n{body}", **saved_as)
    site = site_of(course)
    return site.files["index.html"].decode().split("<article>")[1], site


def test_no_link_or_formula_in_the_material_is_broken(site, instructors_site):
    assert site.problems == instructors_site.problems == []


def test_the_guide_its_notes_and_the_quiz_are_only_on_the_instructors_site(site, instructors_site):
    assert not FOR_INSTRUCTORS & site.files.keys()
    assert "docs/instructor-guide.html" in instructors_site.files
    assert b"Type live:" in instructors_site.files["slides/05_first_steps_in_mpi.html"]
    assert not [name for name, content in site.files.items() if b"Type live:" in content]
    index, whole = (each.files["assets/search-index.js"] for each in (site, instructors_site))
    assert all(name.encode() in whole and name.encode() not in index for name in FOR_INSTRUCTORS)


@pytest.mark.parametrize("name", ["instructor-guide", "quiz", "Quiz.old"])
def test_a_link_to_a_page_for_instructors_is_text_on_the_learners_site(course, name):
    (course / "docs").mkdir()
    (course / f"docs/{name}.md").write_text("# Secret\n\n## Part")
    html, site = home_of(course, f"[this](../docs/{name}.md#part)")
    assert "<a>this</a>" in html and not site.problems
    assert not any(b"Secret" in content for content in site.files.values())
    assert pilab("site", "web", "--instructor", cwd=course).ok
    assert f'href="docs/{name}.html#part"' in (course / "web/index.html").read_text()
    build_site(course, course / "web")
    assert not (course / f"web/docs/{name}.html").exists()


def test_every_lesson_exercise_manual_page_and_program_has_a_page(site):
    sources = [*ROOT.glob("lessons/[!i]*.md"), *ROOT.glob("docs/*.md")]
    wanted = {str(path.relative_to(ROOT).with_suffix(".html")) for path in sources}
    wanted |= {f"exercises/{exercise.name}.html" for exercise in exercises_in(ROOT)}
    wanted |= {f"{path.relative_to(ROOT)}.html" for path in ROOT.glob("code/**/*.py")}
    wanted -= FOR_INSTRUCTORS
    assert wanted | {"lessons/glossary.html", "lessons/cheat_sheet.html"} <= site.files.keys()


@pytest.mark.parametrize("whose", ["site", "instructors_site"])
def test_every_address_in_the_built_pages_leads_somewhere(request, whose):
    site = request.getfixturevalue(whose)
    pages = {name: text.decode() for name, text in site.files.items() if name.endswith(".html")}
    for name, html in pages.items():
        ids = re.findall(r' id="([^"]+)"', html)
        assert len(ids) == len(set(ids)), name
        for address in re.findall(r'<(?:a|img|link|script) [^>]*?(?:href|src)="([^":?]+)"', html):
            path, _, fragment = unquote(unescape(address)).partition("#")
            target = posixpath.normpath(f"{name}/../{path}") if path else name
            assert target in site.files, f"{name}: {address}"
            assert not fragment or f' id="{fragment}"' in pages[target], f"{name}: {address}"


def test_the_site_shows_the_starter_and_not_the_answer_in_the_workspace(course):
    (course / "exercises/01_count_hits/count_hits.py").write_text("my_secret = 1")
    _, site = home_of(course, "[mine](../exercises/01_count_hits/count_hits.py)")
    assert b"TODO" in site.files["exercises/01_count_hits.html"]
    assert not any(b"my_secret" in content for content in site.files.values())


def test_a_search_finds_no_check_hint_or_solution(course):
    folder = course / "exercises/01_count_hits"
    (folder / "hints.md").write_text("## Hint 1\n\nSpoilt\n\n### Spoilt too\n\nSpoilt")
    (folder / "test_count_hits.py").write_text("# Spoilt")
    _, site = home_of(course, "[checks](../exercises/01_count_hits/test_count_hits.py)")
    assert b"Spoilt" in site.files["exercises/01_count_hits.html"]
    index = site.files["assets/search-index.js"]
    assert b"From darts to pi" in index
    assert not [word for word in (b"Spoilt", b"TODO", b"test_count_hits") if word in index]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{1.64}{\sqrt{N}}", "1.64/√N"),
        (r"\sqrt{\frac{p(1-p)}{N}}", "√((p ( 1 − p ))/N)"),
        (r"x_i^2 < 10^{7}", "x_i^2 &lt; 10^7"),
    ],
)
def test_a_formula_is_outlines_with_a_text_alternative(latex, text):
    html = formula_html(latex, displayed=False)
    assert f'role="img" aria-label="{text}"' in html
    assert "<path" in html and "<text" not in html and "black" not in html


def test_a_search_cannot_spoil_a_folded_answer(course):
    _, site = home_of(course, "Asked.\n\n<details><summary>?</summary>\n\nSpoilt.\n\n</details>")
    index = site.files["assets/search-index.js"]
    assert b"Asked" in index and b"Spoilt" not in index


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("[a](gone.md)", "gone.md is not a file"),
        ("[a](01_estimating_pi.md#gone)", "has no heading #gone"),
        ("[a](../work/mine.txt)", "../work/mine.txt is not a file in lessons/"),
        ("![a](https://example.org/a.png)", "outside the site"),
        (r"$\left( x$", "not valid LaTeX"),
        (r"$\sqr{2}$", "not valid LaTeX"),
        ("It costs $80. Use `$HOME`.", "plain dollar sign"),
    ],
)
def test_a_fault_in_a_page_is_reported_and_the_site_is_still_built(course, body, problem):
    (course / "work").mkdir()
    (course / "work/mine.txt").write_text("private")
    html, site = home_of(course, body)
    [reported] = site.problems
    assert reported.startswith("lessons/index.md: ") and problem in reported
    assert "example.org" not in html and "work/mine.txt" not in site.files


def test_data_in_the_programs_folder_is_linked_to_and_not_shown(course):
    data = {"towns.csv": b"Li\xe8ge", "grid.bin": b"\0\1", "long.txt": b"1\n" * 200_000}
    for name, content in data.items():
        (course / "code" / name).write_bytes(content)
    _, site = home_of(course, " ".join(f"[data](../code/{name})" for name in data))
    assert not site.problems
    for name, content in data.items():
        assert site.files[f"code/{name}"] == content and f"code/{name}.html" not in site.files


def test_the_menu_sorts_the_manual_as_its_index_does(course):
    (course / "docs").mkdir()
    for name in "abcd":
        (course / f"docs/{name}.md").write_text(f"# Page {name}")
    (course / "docs/index.md").write_text(
        "# The manual\n\nSee [a](a.md), and [what changed](../CHANGELOG.md).\n\n"
        "## Learners\n\n| Page | |\n|-|-|\n| [d](d.md), [b](b.md) | Not [c](c.md) |\n\n"
        "## Instructors\n\n| Page |\n|-|\n| [quiz](quiz.md) |\n| [c](c.md) |\n| [b](b.md) |\n"
    )
    _, site = home_of(course, "")
    menu = site.files["index.html"].decode().partition("Reference</summary>")[2]
    assert re.findall(r"<summary>([^<]+)|docs/(\w+)\.html", menu) == [
        *[("", "index"), ("Learners", ""), ("", "d"), ("", "b")],
        *[("Instructors", ""), ("", "c"), ("Other pages", ""), ("", "a")],
    ]
    assert not site.problems


def test_markup_in_a_program_or_a_title_stays_text(course):
    (course / "lessons/01_estimating_pi.md").write_text("# Lesson 01: `<script>`")
    _, site = home_of(course, "`code/a.py`")
    for name in ("index.html", "code/a.py.html", "code/index.html"):
        assert b"<script>" not in site.files[name] and b"<b>" not in site.files[name]
    assert b"Is &lt;b&gt;1&lt;/b&gt; | 2?" in site.files["code/index.html"]
    assert b'<a href="code/a.py.html"><code>code/a.py</code>' in site.files["index.html"]


def test_dollars_in_prices_and_code_are_not_maths(course):
    html, _ = home_of(course, "It costs $35 or $80.\n\nUse `$HOME` and `$PATH`.\n\nBut $x^2$ is.")
    assert html.count("<svg") == 1 and "$35 or $80" in html


def test_a_page_saved_on_windows_gives_the_same_site(course):
    body = "> [!TIP]\n> Look.\n\n```bash\nls\n```\n\n$$\nx\n$$\n"
    assert home_of(course, body, newline="\r\n", encoding="utf-8-sig") == home_of(course, body)


def test_the_command_builds_the_workspace_it_is_in_beside_what_is_there(course):
    (course / "web").mkdir()
    (course / "web/notes.txt").write_text("mine")
    finished = pilab("site", "web", cwd=course)
    assert finished.ok and (course / "web/index.html").as_uri() in finished.stdout
    assert "Lesson 01: Pi" in (course / "web/index.html").read_text()
    assert (course / "web/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("folder", ["code/a.py", "code/site"])
def test_the_command_refuses_a_folder_that_would_spoil_the_material(course, folder):
    finished = pilab("site", folder, cwd=course)
    assert finished.returncode == 2 and "inside code/" in finished.stderr
