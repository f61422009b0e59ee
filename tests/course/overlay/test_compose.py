import re
from pathlib import Path

import pytest

from pilab.base.errors import PilabError
from pilab.course.document import Document
from pilab.course.exercises import exercises_in
from pilab.course.lessons import lessons_in
from pilab.course.overlay.compose import composed, course_files
from pilab.course.overlay.renaming import page_for_site, with_site_directives, with_site_nodes
from pilab.course.overlay.settings import SiteCluster
from pilab.publish.site.build import site_of
from tests.support.courses import SITE, write_course

OWN_LESSON = "# Lesson 02: Ours\n\n**Time:** 7 minutes\n\nLog in to node02.\n"
CLUSTER = SiteCluster(("node02", "node03", "b"), {"partition": "p"}, ("module load x",))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {"lessons__02_ours.md": OWN_LESSON, "code__serial_numpi.py": "# ours\n"}
    with composed(write_course(tmp_path_factory.mktemp("course"), SITE, **files)) as course:
        yield course.root


def test_the_choice_gives_the_lessons_the_exercises_and_their_order(root):
    assert [each.number for each in lessons_in(root)] == [0, 2, 1, 5, 7]
    taught = [each.lesson_number for each in exercises_in(root)]
    assert list(dict.fromkeys(taught)) == [2, 1, 5, 7]


def test_own_files_replace_stock_ones_and_links_follow(root):
    assert (root / "code/serial_numpi.py").read_text() == "# ours\n"
    assert "Log in to green." in (ours := lessons_in(root)[1].text)
    assert exercises_in(root)[0].lesson == "02_ours" and "../exercises/03_" in ours


@pytest.mark.slow
def test_no_link_to_what_was_left_out_is_broken(root):
    site = site_of(root, instructor=True)
    assert site.problems == []
    assert "Fast &lt;Python&gt; at $ite" in site.files["index.html"].decode()
    assert not [name for name in site.files if re.match(r"(lessons|slides)/0[346]_", name)]


def test_a_stock_link_names_no_heading_that_the_courses_own_page_lacks(tmp_path):
    files = {"docs__lesson-notes.md": "# Ours\n", "docs__ours.md": "[x](lesson-notes.md#typo)\n"}
    with composed(write_course(tmp_path, "lessons = [0]", **files)) as course:
        guide = (course.root / "docs/instructor-guide.md").read_text()
        assert "(lesson-notes.md)" in guide and "lesson-notes.md#" not in guide
        assert "#typo" in (course.root / "docs/ours.md").read_text()


def test_lessons_job_scripts_and_checks_use_the_sites_names(root):
    lesson = lessons_in(root)[-1].text
    assert "--host red:2,green:1" in lesson and "srun --partition=teach --account=ws42" in lesson
    assert "teach*" in lesson
    files = [*root.glob("exercises/1[78]_*/*.*"), *root.glob("code/*.sh")]
    assert not re.search(r"node(0\d|\[0)", lesson + "".join(path.read_text() for path in files))
    for script in [root / "code/mpi_job.sh", *root.glob("exercises/17_*/job_script.sh")]:
        added = "#SBATCH --partition=teach\n#SBATCH --account=ws42\nexport OURS=1\n"
        assert (
            "#SBATCH" not in script.read_text().partition(added)[2] and added in script.read_text()
        )


def test_a_name_is_replaced_once_and_an_instructors_own_not_at_all():
    assert with_site_nodes("node01 node[02-03] anode01", CLUSTER) == "node02 node03,b anode01"
    assert with_site_nodes("node01 node02", CLUSTER, kept=CLUSTER.nodes) == "node02 node02"


def test_a_script_that_has_the_sites_lines_gets_them_once():
    once = with_site_directives("#!/bin/bash\n#SBATCH --time=1\nrun\n", CLUSTER)
    assert once.count("module load x") == 1 and with_site_directives(once, CLUSTER) == once


def test_a_staged_practice_cluster_keeps_its_own_names():
    page = "## A\n\nnode01\n\n## B\n\n`pilab cluster --slow node01`\n"
    assert page_for_site(Document(Path(), page), CLUSTER) == page.replace("node01", "node02", 1)


def composed_with(folder, name, content):
    write_course(folder, "lessons = [2]", **{name: ""})
    (folder / name).write_bytes(content)
    return composed(folder)


@pytest.mark.parametrize(
    "name",
    [
        "lessons/02_ours.md",
        "exercises/03_find_the_hotspot/README.md",
        "exercises/03_find_the_hotspot/hints.md",
        "docs/quiz.md",
        "code/ours.py",
        "code/ours.sh",
    ],
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_wrong_encoding_is_named_with_the_instructors_own_file(tmp_path, name, encoding):
    content = "# Ours\n\n\n# Café\n".encode(encoding)
    with pytest.raises(PilabError) as refusal, composed_with(tmp_path, name, content):
        pass
    assert f"{tmp_path / name} is not UTF-8" in str(refusal.value)


@pytest.mark.parametrize(
    "line",
    [
        "##~Hint 2",
        "## Key~points",
        "**Time:** 5~minutes",
        "**Predict:**~Which?",
        "-~**A.** This",
        "- **A.**~This",
        "Allow **30~minutes**",
        "**B.** Because. (Lesson~02)",
        "<!-- not~run: why -->",
        "```bash\nls~-l\n```",
    ],
)
def test_a_non_breaking_space_that_would_change_a_pages_meaning_is_named(tmp_path, line):
    content = f"{OWN_LESSON}\n{line}\n".replace("~", "\xa0").encode()
    named = pytest.raises(PilabError, match=r"Line [78] of .*02_ours.md has a non-breaking space")
    with named, composed_with(tmp_path, "lessons/02_ours.md", content):
        pass


def test_a_non_breaking_space_in_prose_or_output_is_harmless(tmp_path):
    text = f"{OWN_LESSON}\n- Pourquoi~? 5~km\n\n```text\n~1~000\n```\n".replace("~", "\xa0")
    with composed_with(tmp_path, "lessons/02_ours.md", text.encode()) as course:
        assert text in lessons_in(course.root)[0].text


def test_text_that_a_fold_would_swallow_is_named(tmp_path):
    content = b"<details>\n\nA\n\n</details>\n**Question:** Next?\n"
    named = pytest.raises(PilabError, match="Line 5 of .*empty line after")
    with named, composed_with(tmp_path, "docs/quiz.md", content):
        pass


def test_a_job_script_from_windows_gets_the_line_ends_that_slurm_needs(tmp_path):
    with composed_with(tmp_path, "code/a.sh", b"\xef\xbb\xbf#!/bin/bash\r\nls\r\n") as course:
        assert (course.root / "code/a.sh").read_bytes() == b"#!/bin/bash\nls\n"


def test_data_in_any_encoding_is_passed_on_as_it_is(tmp_path):
    with composed_with(tmp_path, "code/towns.csv", b"Li\xe8ge\r\n") as course:
        assert (course.root / "code/towns.csv").read_bytes() == b"Li\xe8ge\r\n"


def test_only_an_instructors_copy_of_a_course_has_its_quiz_and_guide(tmp_path):
    names = ["docs/quiz.md", "docs/quiz.md~", "docs/instructor-guide.md", "docs/room.md"]
    write_course(tmp_path, **dict.fromkeys(names, "# Page"))
    assert set(course_files(tmp_path)) == {"course.toml", "docs/room.md"}
    assert set(course_files(tmp_path, instructor=True)) == {"course.toml", *names}


def test_jobs_ask_for_no_more_nodes_than_a_small_site_has(tmp_path):
    write_course(tmp_path, 'lessons = [7]\n[cluster]\nnodes = ["red", "green"]')
    with composed(tmp_path) as made:
        (lesson,) = lessons_in(made.root)
        texts = lesson.text + (made.root / "code/mpi_job.sh").read_text()
    assert max(re.findall(r"--nodes=(\d+)", texts)) == "2"
