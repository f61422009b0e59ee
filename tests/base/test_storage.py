from concurrent.futures import ThreadPoolExecutor

import pytest

from pilab.base.errors import PilabError
from pilab.base.storage import keep_copy, locked, replace_file


def test_an_earlier_file_is_kept_unless_its_bytes_are_equal(tmp_path):
    path = tmp_path / "out.txt"
    assert replace_file(path, b"one") is None and replace_file(path, b"one") is None
    path.chmod(0o600)
    assert replace_file(path, b"two") == tmp_path / "out.1.txt"
    held = {
        each.name: (each.read_bytes(), each.stat().st_mode & 0o777) for each in tmp_path.iterdir()
    }
    assert held == {"out.txt": (b"two", 0o600), "out.1.txt": (b"one", 0o600)}


def test_a_link_stays_a_link_and_what_was_behind_it_is_kept(tmp_path):
    (real := tmp_path / "real.txt").write_bytes(b"old")
    (link := tmp_path / "link.txt").symlink_to(real)
    copy = replace_file(link, b"new")
    assert link.is_symlink() and (real.read_bytes(), copy.read_bytes()) == (b"new", b"old")


def test_copies_made_at_once_never_share_a_name(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"mine")
    with ThreadPoolExecutor(8) as pool:
        copies = set(pool.map(lambda _: keep_copy(path, tmp_path), range(40)))
    assert [copy.read_bytes() for copy in copies] == [b"mine"] * 40


def test_of_many_files_written_to_one_place_at_once_none_is_lost(tmp_path):
    contents = [b"%d" % number for number in range(30)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda content: replace_file(tmp_path / "a.txt", content), contents))
    assert sorted(path.read_bytes() for path in tmp_path.iterdir()) == sorted(contents)


def test_a_lock_is_refused_only_while_it_is_held(tmp_path):
    path, taken = tmp_path / "lock", PilabError("Taken.")
    with locked(path), pytest.raises(PilabError, match="Taken"), locked(path, taken):
        pass
    with locked(path, taken):
        pass
