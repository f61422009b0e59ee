"""Whose bundle holds the answers, and what a second build does to a bundle.

Small wheels stand in for pilab's dependencies. The other tests download the real ones.
"""

import json
import zipfile

import pytest

from pilab.base.errors import PilabError
from pilab.course.material import INSTRUCTOR_ONLY
from pilab.publish.bundle import build
from pilab.publish.bundle.download import WheelSet
from pilab.publish.bundle.targets import chosen_targets
from tests.support.commands import ROOT
from tests.support.courses import write_course

pytestmark = pytest.mark.slow

PI, MAC = chosen_targets(["pi", "mac"], ["3.13"])
OWN = b"Our secret"
STOCK = [max((ROOT / page).read_bytes().splitlines(), key=len) for page in INSTRUCTOR_ONLY]


@pytest.fixture
def course(tmp_path, wheel, monkeypatch):
    def download(pilab, _extras, target, _scratch):
        return WheelSet(target, [wheel("needed"), pilab], [])

    monkeypatch.setattr(build, "download", download)
    pages = {str(page): f"# Page\n\n{OWN.decode()}" for page in INSTRUCTOR_ONLY}
    return write_course(tmp_path / "course", "lessons = [0]", **pages)


def secrets_in(folder):
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for path in folder.rglob("*.whl"):
        with zipfile.ZipFile(path) as wheel:
            contents += map(wheel.read, wheel.namelist())
    return [secret for secret in (OWN, *STOCK) if any(secret in each for each in contents)]


def test_only_an_instructors_bundle_holds_the_quiz_and_the_guide(course, tmp_path):
    folder = tmp_path / "stick"
    build.build_bundle(folder, [PI], course=course, instructor=True)
    assert secrets_in(folder) == [OWN, *STOCK]
    build.build_bundle(folder, [PI])
    assert secrets_in(folder) == [] and (folder / "course/course.toml").exists()

    (folder / "course/docs/quiz.md").write_text("# Mine")
    with pytest.raises(PilabError, match="learners could read .*course/docs/quiz.md"):
        build.build_bundle(folder, [PI])
    assert (folder / "course/docs/quiz.md").read_text() == "# Mine"


def test_the_targets_of_an_older_pilab_get_this_one_and_what_it_needs(course, tmp_path, wheel):
    folder = tmp_path / "stick"
    old = wheel("pilab")
    listed = {"format": "pilab-wheels", "version": 1, "for": str(MAC), "wheels": [old.name]}
    files = {f"wheels/{old.name}": old, f"targets/{MAC.name}.json": json.dumps(listed).encode()}
    build.fill_folder(folder, "bundle", files)
    packed = build.build_bundle(folder, [PI], course=course)
    assert [each.target for each in packed] == [MAC, PI]
    wheels = json.loads((folder / f"targets/{MAC.name}.json").read_text())["wheels"]
    assert wheels == sorted(path.name for path in folder.glob("wheels/*"))
    assert old.name not in wheels and len(wheels) == 2
