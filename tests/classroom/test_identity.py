"""A learner is one row, wherever their workspace goes, and a copy of it is somebody else."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pilab.classroom import origin
from pilab.classroom.folder import open_class
from pilab.classroom.membership import (
    CopiedWorkspace,
    join,
    leave,
    membership_of,
    require_original,
    send_report,
)
from pilab.classroom.origin import Origin, is_copy
from pilab.classroom.voting import Voter
from pilab.learn.progress import Progress
from tests.support.commands import pilab


@pytest.fixture
def folder(tmp_path):
    open_class(tmp_path / "class")
    return tmp_path / "class"


@pytest.fixture
def ann(folder, tmp_path):
    return join(tmp_path / "ann", folder, "Ann", "Row 1")


def test_a_moved_workspace_keeps_its_row_even_under_a_new_name(ann, folder, tmp_path):
    moved = (tmp_path / "ann").rename(tmp_path / "workshop")
    join(tmp_path / "ann", folder, "Newcomer at the old path")
    require_original(moved, membership_of(moved))
    again = join(moved, "http://127.0.0.1:1/join/code", "Ann B")
    assert (again.id, again.secret, again.seat) == (ann.id, ann.secret, "Row 1")


@pytest.mark.parametrize("original", ["stays", "is renamed", "is elsewhere, at the same path"])
def test_a_copy_sends_nothing_until_it_joins_as_somebody_else(ann, folder, tmp_path, original):
    copy = shutil.copytree(tmp_path / "ann", tmp_path / "bob")
    if original != "stays":
        (tmp_path / "ann").rename(tmp_path / "away")
    if original.endswith("same path"):
        copy = copy.rename(tmp_path / "ann")
    for act in [
        lambda: send_report(copy, membership_of(copy), Progress()),
        lambda: Voter(copy),
        lambda: join(copy, folder, seat="Row 9"),
    ]:
        with pytest.raises(CopiedWorkspace, match="pilab init --name"):
            act()
    bob = join(copy, folder, "Bob")
    assert bob.id != ann.id and bob.secret != ann.secret and bob.seat == ""


def test_a_copy_that_leaves_does_not_take_the_original_out(ann, folder, tmp_path):
    copy = shutil.copytree(tmp_path / "ann", tmp_path / "bob")
    leave(copy, Progress())
    assert membership_of(copy) is None and not (copy / ".pilab/report.json").exists()


def test_a_namesake_beside_the_original_gets_a_row_and_a_carried_workspace_keeps_its_own(
    ann, folder, tmp_path
):
    namesake, carried = (shutil.copytree(tmp_path / "ann", tmp_path / name) for name in "ab")
    assert join(namesake, folder, "Ann").id != ann.id
    shutil.rmtree(tmp_path / "ann")
    assert join(carried, folder, "ann").id == ann.id


@pytest.mark.parametrize(("name", "keeps_row"), [("Ann", True), ("Bob", False)])
def test_one_who_left_comes_back_to_their_row(ann, folder, tmp_path, name, keeps_row):
    leave(tmp_path / "ann", Progress())
    assert membership_of(tmp_path / "ann") is None
    assert (join(tmp_path / "ann", folder, name).id == ann.id) == keeps_row


HEAD = Origin(Path("/home/pi/pilab"), inode=7, device=1, machine="head")


@pytest.mark.parametrize(
    ("then", "now", "copied"),
    [
        pytest.param(HEAD, replace(HEAD, machine="other"), True, id="a cloned card"),
        pytest.param(HEAD, replace(HEAD, device=9, machine=""), False, id="a node, over NFS"),
        pytest.param(replace(HEAD, device=9, machine=""), HEAD, False, id="back on the head"),
        pytest.param(HEAD, Origin(Path("/mnt/a"), 8, 2, "head"), False, id="another disk"),
    ],
)
def test_machines_and_disks(then, now, copied):
    assert is_copy(then, now, original_remains=False) == copied


def test_another_machine_is_noticed_only_on_its_own_disk(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(origin, "MACHINE_FILES", [serial := tmp_path / "serial"])
    monkeypatch.setattr(origin, "_is_on_local_disk", lambda _: True)
    serial.write_text("first")
    membership = join(tmp_path, folder, "Ann")
    serial.write_text("second")
    with pytest.raises(CopiedWorkspace):
        require_original(tmp_path, membership)
    monkeypatch.setattr(origin, "_is_on_local_disk", lambda _: False)
    require_original(tmp_path, membership)


@pytest.mark.slow
def test_a_check_in_a_copy_says_so_and_the_seat_is_kept_apart_from_the_name(
    workspace, folder, tmp_path
):
    join(workspace, folder, "Ann")
    assert pilab("init", "--seat", "Row 2", cwd=workspace).ok
    assert (membership_of(workspace).name, membership_of(workspace).seat) == ("Ann", "Row 2")
    checked = pilab("check", "1", cwd=shutil.copytree(workspace, tmp_path / "bob"))
    assert "is a copy of the one that joined the class as Ann" in checked.stderr
