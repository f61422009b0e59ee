import gzip
import io
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest

from pilab.base.errors import PilabError
from pilab.measure.compare import CompareOptions, compare_commands
from pilab.measure.compare.same_file import SameFile, same_files


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npz(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def check(a, b, tolerance, atol=None):
    allowed = CompareOptions(tolerance=tolerance, atol=atol).allowed
    same = SameFile(Path("out"), [Path()], Path(mkdtemp(dir="."), "first"), allowed)
    for name, content in [("A", a), ("B", b)]:
        Path("out").write_bytes(content)
        same.check(name, Path())


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


PLATE = np.linspace(1, 2, 300_000).reshape(500, 600)
SPOILED = np.where(PLATE == 2, 2.1, PLATE)
RECORDS = [("name", "U3"), ("x", float)]
NEAR = {
    "rounding": (npy(PLATE), npy(PLATE * (1 + 1e-9))),
    "precision and order": (npy(PLATE), npy(np.asfortranarray(PLATE, dtype="f4"))),
    "not numbers": (npy([np.nan, np.inf, 0, 1]), npy([np.nan, np.inf, 0, 1 + 1e-9])),
    "complex scalar": (npy(1j), npy(1j + 1e-9)),
    "records": (npy(np.array([("a", 1)], RECORDS)), npy(np.array([("a", 1 + 1e-9)], RECORDS))),
    "archive": (npz(x=[1.0], y=[]), npz(y=[], x=[1 + 1e-9])),
    "text": (b"x,y\n1,0.6\n", b"\xef\xbb\xbfx,y\r\n1.0,0.6000000001\r\n\r\n"),
}
FAR = {
    "at \\[499, 599\\]": (npy(PLATE), npy(SPOILED)),
    "shape": (npy(PLATE), npy(PLATE.ravel())),
    "1.0 against nan": (npy([1.0]), npy([np.nan])),
    "inf against -inf": (npy([np.inf]), npy([-np.inf])),
    "1 against 2": (npy(np.uint8([1])), npy(np.uint8([2]))),
    "the arrays are": (npz(x=[1]), npz(z=[1])),
    "array 'y'": (npz(x=[1], y=["a"]), npz(x=[1], y=["b"])),
    "line 2 has '2' against nothing": (b"1\n2\n", b"1\n"),
    "applies only to": (b"\xff1", b"\xff2"),
    "byte 129": (npy([1.0]), npy([1.0])[:-8]),
    "byte 1 ": (npy([1.0]), npz(x=[1.0])),
    "byte": (npy(np.array([{}])), npy(np.array([{1: 2}]))),
}


@pytest.mark.parametrize("case", NEAR)
def test_close_numbers_agree_only_with_a_tolerance(case):
    check(*NEAR[case], 1e-6)
    with pytest.raises(PilabError, match="add --tolerance"):
        check(*NEAR[case], None)


@pytest.mark.parametrize("told", FAR)
def test_a_difference_is_shown_where_it_is(told):
    with pytest.raises(PilabError, match=told):
        check(*FAR[told], 1e-6)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("write", [npy, lambda numbers: str(numbers).encode()])
def test_each_number_may_be_within_either_tolerance(write, pack):
    a, b = pack(write([1e6, 0.0])), pack(write([1e6 + 0.1, 1.2e-16]))
    check(a, b, 1e-6, atol=1e-14)
    check(a, b, None, atol=0.2)
    with pytest.raises(PilabError, match="add --atol 1e-14"):
        check(a, b, 1e-6)
    with pytest.raises(PilabError, match="over --atol 1e-14"):
        check(a, b, None, atol=1e-14)
    with pytest.raises(PilabError, match="differ"):
        check(a, pack(write([1e6, np.nan])), None, atol=1e300)


def test_gzip_files_are_compared_by_what_they_hold():
    early, late = (gzip.compress(b"1,2", mtime=time) for time in (1, 2))
    check(early, late, None)
    with pytest.raises(PilabError, match="line 1 has '1,2' against '1,3'"):
        check(early, gzip.compress(b"1,3"), None)
    with pytest.raises(PilabError, match="differ"):
        check(early, early[:-4], None)


@pytest.mark.parametrize("options", [{"same": ".+"}, {"same_files": ["out"]}])
@pytest.mark.parametrize("name", ["A", "B"])
def test_a_command_that_differs_from_itself_is_told_so(name, options):
    commands = {"A": "echo 0 | tee out", "B": "echo 0 | tee out"}
    commands[name] = "echo >> runs; wc -l < runs | tee out"
    with pytest.raises(PilabError, match=f"{name} differs from itself"):
        compare_commands(*commands.values(), CompareOptions(runs=3, **options))


def compared(a, b, paths=("out.txt",), **options):
    return compare_commands(a, b, CompareOptions(same_files=paths, runs=3, **options))


def held():
    return {str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("lazy", ["true", "touch out.txt", "test -e out.txt || echo 2 > out.txt"])
def test_a_stale_file_never_counts_and_the_users_own_comes_back(lazy):
    Path("out.txt").write_text("mine")
    with pytest.raises(PilabError, match=r"out\.txt"):
        compared("echo 1 > out.txt", lazy)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


@pytest.mark.parametrize(("before", "after"), [("mine", ["1\n", "mine"]), ("1\n", ["1\n"])])
def test_a_file_that_was_there_is_kept_unless_it_was_written_again(before, after):
    Path("out.txt").write_text(before)
    found = compared("echo 1 >> out.txt", "echo 1 > out.txt")
    assert sorted(path.read_text() for path in Path().iterdir()) == after
    assert ("kept as out.1.txt" in found.warnings[-1]) == (before == "mine")


def test_a_file_that_is_only_near_the_result_is_kept():
    Path("out.txt").write_text("3.14159")
    compared("echo 3.14 > out.txt", "echo 3.15 > out.txt", tolerance=0.01)
    assert held()["out.1.txt"] == "3.14159"


@pytest.mark.parametrize("write", ["echo 1 > out.txt", "echo 1 > new; mv new out.txt"])
def test_a_link_stays_a_link_and_the_file_behind_it_is_kept(write):
    Path("real.txt").write_text("mine")
    Path("out.txt").symlink_to("real.txt")
    with pytest.raises(PilabError, match="failed"):
        compared(write, f"{write}; false")
    assert held() == {"out.txt": "mine", "real.txt": "mine"}
    compared(write, write, ["out.txt", "real.txt"])
    assert held() == {"out.txt": "1\n", "real.txt": "1\n", "real.1.txt": "mine"}
    assert Path("out.txt").is_symlink()


def test_a_command_that_empties_the_folder_does_not_take_the_users_file_with_it():
    Path("results").mkdir()
    Path("results/out").write_text("mine")
    command = "rm -r results; mkdir results; echo 1 > results/out"
    compared(command, command, ["results/out"])
    assert held() == {"results/out": "1\n", "results/out.1": "mine"}


def test_nothing_is_removed_through_a_link_that_a_run_made():
    Path("store").mkdir()
    Path("store/out").write_text("mine")
    with pytest.raises(PilabError, match="into a link"):
        compared("ln -s store latest", "true", ["latest/out"])
    assert held()["store/out"] == "mine"


def test_a_second_comparison_of_the_same_file_is_refused():
    Path("out.txt").write_text("mine")
    with same_files([Path("out.txt")], [Path()], None, []):
        with pytest.raises(PilabError, match="Another pilab compare"):
            compared("echo 1 > out.txt", "true", [Path("out.txt").absolute()])
        Path("out.txt").write_text("first")
    assert held() == {"out.txt": "first", "out.1.txt": "mine"}
