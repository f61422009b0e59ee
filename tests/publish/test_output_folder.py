"""A build never destroys a file that it did not write."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.publish.output_folder import fill_folder
from tests.support.commands import python


def fill(folder, **files):
    fill_folder(folder, "site", {name: text.encode() for name, text in files.items()})


def held(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def test_a_second_build_replaces_and_prunes_only_its_own_unchanged_files(tmp_path):
    fill(tmp_path, page="1", stale="1", edited="1")
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "notes").write_text("mine")
    fill(tmp_path, page="2")
    assert held(tmp_path) == {"page": "2", "edited": "mine", "notes": "mine"}


@pytest.mark.parametrize("ending", ["killed", "full disk"])
def test_a_build_that_ended_half_way_is_no_obstacle_to_the_next(tmp_path, ending):
    fill(tmp_path, first="1", second="1", stale="1")
    # A write past this limit kills the process or, with the signal ignored, fails.
    program = f"""
import pathlib, resource, signal
from pilab.publish.output_folder import fill_folder
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if ending == "killed" else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
fill_folder(pathlib.Path(), "site", dict(first=b"2", added=b"2", second=bytes(9000)))
"""
    assert not python("-c", program, cwd=tmp_path).ok
    assert held(tmp_path) == {"first": "2", "added": "2", "second": "1", "stale": "1"}
    fill(tmp_path, first="3", second="3")
    assert held(tmp_path) == {"first": "3", "second": "3"}


@pytest.mark.parametrize("built_before", [False, True])
def test_nothing_is_written_if_someone_elses_file_is_in_the_way(tmp_path, built_before):
    if built_before:
        fill(tmp_path, page="1")
    (tmp_path / "page").write_text("mine")
    with pytest.raises(PilabError, match="would overwrite 1 file .*: page"):
        fill(tmp_path, another="2", page="2")
    assert held(tmp_path) == {"page": "mine"}


def test_builds_at_once_do_not_take_each_others_files_for_a_users(tmp_path):
    builds = [{f"page{number}": text for number in range(100)} for text in "1234"]
    with ThreadPoolExecutor(len(builds)) as pool:
        list(pool.map(lambda files: fill(tmp_path / "site", **files), builds))
    assert held(tmp_path / "site") in builds


def test_a_file_where_a_folder_belongs_is_in_the_way_too(tmp_path):
    (tmp_path / "docs").write_text("mine")
    with pytest.raises(PilabError, match="Nothing was written"):
        fill(tmp_path, **{"page": "1", "docs/page": "1"})
    with pytest.raises(UsageError, match="is a file"):
        fill(tmp_path / "docs", page="1")
    assert held(tmp_path) == {"docs": "mine"}


def test_a_file_that_happens_to_match_does_not_become_ours(tmp_path):
    (tmp_path / "figure").write_text("same")
    fill(tmp_path, figure="same")
    fill(tmp_path, page="1")
    assert held(tmp_path) == {"figure": "same", "page": "1"}


def test_a_manifest_cannot_remove_a_file_outside_its_folder(tmp_path):
    (tmp_path / "outside").write_text("mine")
    listed = {"../outside": hashlib.sha256(b"mine").hexdigest()}
    (tmp_path / "site").mkdir()
    manifest = {"format": "pilab-site", "version": 1, "files": listed}
    (tmp_path / "site/.pilab-site.json").write_text(json.dumps(manifest))
    fill(tmp_path / "site", page="1")
    assert (tmp_path / "outside").exists()
