"""Each version of the program says which it is, so no test here rests on a time."""

import os
import py_compile
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import running
from pilab.base.pythons import chosen_python
from pilab.measure.compare import CompareOptions, compare_against, copies, originals, perf_stat
from pilab.measure.compare.revision import versions
from pilab.measure.compare.runs import TimedCommand
from pilab.measure.compare.same_result import SameResult
from tests.support.commands import PILAB, eventually, require

PYTHON = f"{sys.executable} -S"


def git(*words):
    settings = ["user.name=a", "user.email=a@localhost", "protocol.file.allow=always"]
    options = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *options, *words], check=True, capture_output=True)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A repository with staged, unstaged, untracked and ignored files. We are in a subfolder."""
    require("git")
    (root := tmp_path / "my project").mkdir()
    monkeypatch.chdir(root)
    git("init")
    write({"src/lib.py": "WORD = 'old'", "app/word": "old", ".gitignore": "*.dat"})
    git("add", ".")
    git("commit", "-m", "first")
    write({"src/lib.py": "WORD = 'new'"})
    git("add", ".")
    write({"app/word": "new", "app/in.dat": "1", "data/more": "2", "../beside": "3"})
    monkeypatch.chdir("app")
    return root


@pytest.fixture(autouse=True)
def without_perf(monkeypatch):
    """Asking perf takes longer than the rest of a comparison."""
    none = dict.fromkeys(perf_stat.EVENTS, perf_stat.Reading(reason="not asked"))
    monkeypatch.setattr(perf_stat, "probe", lambda events: none)


def printed(command):
    with versions("HEAD") as both:
        subjects = [TimedCommand("A", command, same=SameResult(".+")) for _ in "ab"]
        for checkout, subject in zip([both.old, both.new], subjects, strict=True):
            checkout.redirected(subject).run()
    return [subject.same.result[0] for subject in subjects]


def test_each_version_sees_its_own_code_and_todays_data_and_nothing_is_touched(project):
    before = snapshot(project)
    command = "cat word in.dat ../data/more ../../beside; echo spoiled | tee word in.dat > made"
    assert printed(command) == ["old123", "new123"]
    assert snapshot(project) == before


@pytest.mark.parametrize(
    "command",
    [
        "cat '{root}/app/word'",
        "cd '{root}' && cat app/word",
        "cat ~/link/app/word",
        "cat $HOME/link/app/word",
        'cat "${{HOME}}"/link/app/word',
        "cd {home}/link; cat app/word",
        'cat "$PROJECT/app/word"',
        'cd "$PROJECT"; cat app/word',
        "cat through_link",
    ],
)
def test_a_path_leads_to_the_versions_own_file(command, project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.parent))
    monkeypatch.setenv("PROJECT", str(project))
    (project.parent / "link").symlink_to(project)
    Path("through_link").symlink_to(project.parent / "link/app/word")
    assert printed(command.format(root=project, home=project.parent)) == ["old", "new"]


def against(command, **options):
    return compare_against("HEAD", command, options=CompareOptions(runs=3, **options))


@pytest.fixture(params=["linux", "darwin"])
def either_watcher(request, monkeypatch):
    if request.param == "linux" != sys.platform:
        pytest.skip("needs Linux")
    monkeypatch.setattr("pilab.measure.compare.reads.sys", SimpleNamespace(platform=request.param))


@pytest.mark.parametrize("same_files", [[], ["out"]])
def test_a_script_that_goes_to_the_real_folder_is_refused_and_undone(
    same_files, project, either_watcher
):
    write({"run.sh": f"cat word; cd '{project}/app'; cat word > out; rm -f in.dat", "out": "mine"})
    with pytest.raises(UsageError, match=r"it read .*app/word") as refusal:
        against("sh run.sh", same_files=same_files)
    assert (Path("out").read_text(), Path("in.dat").read_text()) == ("mine", "1")
    assert "has been put back" in refusal.value.__notes__[0]


@pytest.mark.parametrize("compiled_before", [True, False])
def test_an_import_of_todays_compiled_module_is_refused(compiled_before, project, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    if compiled_before:
        py_compile.compile(project / "src/lib.py")
    write({"run.py": f"import sys; sys.path.insert(0, '{project}/src'); import lib"})
    with pytest.raises(UsageError, match=r"it read .*lib\..*pyc"):
        against(f"cat word; {PYTHON} run.py")


def test_a_program_that_was_built_or_installed_from_todays_files_is_refused(
    project, either_watcher
):
    write({"../../site/lib.py": "WORD = 'new'"})
    with pytest.raises(UsageError, match="read none of the files that differ"):
        against(f"PYTHONPATH={project.parent}/site {PYTHON} -c 'import lib'")
    assert against(f"PYTHONPATH=../src {PYTHON} -c 'import lib'").revision


def test_an_installed_copy_is_refused_though_another_changed_file_is_read(project):
    library = "../.venv/lib/python3/site-packages"
    write({"../.venv/pyvenv.cfg": "", f"{library}/lib.py": "WORD = 'new'"})
    with pytest.raises(UsageError, match=r"it read .*site-packages/.*lib\."):
        against(f"cat word; PYTHONPATH={library} {PYTHON} -c 'import lib'")


def test_a_change_to_prose_alone_is_compared_with_a_warning(project):
    git("commit", "-am", "second")
    write({"README.md": "new"})
    git("add", "README.md")
    assert "both ran the same code" in against("cat word").warnings[-1]


def test_a_real_file_that_a_script_writes_to_is_kept(project):
    write({"run.sh": f"cat word > '{project}/app/out'", "out": "mine"})
    assert "kept as out.1" in against("sh run.sh").warnings[-1]
    assert Path("out.1").read_text() == "mine"


def test_a_real_file_is_kept_though_the_script_changes_its_copy_too(project):
    write({"run.sh": f"cat word | tee out > '{project}/app/out'", "out": "mine"})
    late = "echo >> runs; cat word > out; test $(wc -l < runs) -lt 3 || sh run.sh"
    assert "kept as out.1" in against(late).warnings[-1]
    assert Path("out.1").read_text() == "mine"


@pytest.mark.slow
def test_real_files_are_kept_if_pilab_is_killed_in_a_timed_run(project, tmp_path):
    spoil = f"cd '{project}/app'; echo x > out; rm in.dat; touch '{tmp_path}/spoiled'; sleep 600"
    script = f"cat word; echo >> runs; test $(wc -l < runs) -lt 4 || {{ {spoil}; }}"
    write({"run.sh": script, "out": "mine"})
    (scratch := tmp_path / "scratch").mkdir()
    command = [*PILAB, "compare", "--against", "HEAD", "sh run.sh"]
    with running(command, env={**os.environ, "TMPDIR": str(scratch)}) as child:
        assert eventually((tmp_path / "spoiled").exists, 90)
        child.kill()
        child.wait()  # Otherwise leaving the block would end what pilab leaves to tidy up.
    assert eventually(lambda: not list(scratch.glob("pilab-*")), 90)
    assert (Path("out.1").read_text(), Path("in.1.dat").read_text()) == ("mine", "1")


def test_the_spare_copy_stays_and_is_named_if_a_file_cannot_be_kept(project, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(project.parent))
    write({"run.sh": f"cat word; rm -r '{project}/data'; touch '{project}/data'"})
    with pytest.raises(OSError) as failure:
        against("sh run.sh")
    [spare] = project.parent.glob("pilab-originals-*/files")
    assert str(spare) in failure.value.__notes__[-1] and (spare / "data/more").read_text() == "2"


def test_a_real_file_that_only_a_later_run_writes_to_is_kept(project):
    late = f"test $(wc -l < runs) -lt 3 || echo x > '{project}/app/out'"
    write({"run.sh": f"cat word; echo >> runs; {late}", "out": "mine"})
    assert "kept as out.1" in against("sh run.sh").warnings[-1]
    assert Path("out.1").read_text() == "mine"


def test_a_result_behind_a_link_that_the_revision_lacks_is_kept(project):
    write({"results/.gitkeep": "", "../../store/out": "mine"})
    git("add", "results")
    git("commit", "-m", "second")
    shutil.rmtree("results")
    Path("results").symlink_to(project.parent / "store")
    against("cat word; echo 1 > results/out", same_files=["results/out"])
    assert Path("results/out.1").read_text() == "mine" and not Path("results/out.2").exists()


def test_files_behind_links_out_of_the_repository_are_kept(project):
    write({"../../store/out": "mine", "../../store/read": "only", "../../log": "notes"})
    Path("results").symlink_to("../../store")
    Path("log").symlink_to(project.parent / "log")
    against("cat word results/read; echo 1 | tee results/out > log")
    assert sorted(os.listdir("results")) == ["out", "out.1", "read"]
    assert (Path("results/out.1").read_text(), Path("log.1").read_text()) == ("mine", "notes")


def test_a_link_to_more_than_can_be_kept_is_named(project):
    write({"../../store/huge": ""})
    os.truncate("../../store/huge", originals.MOST_LINKED_BYTES)
    Path("results").symlink_to("../../store")
    Path("up").symlink_to("../..")
    said = [each.partition(" leads to too much")[0] for each in against("cat word").warnings]
    assert {f"{project}/app/results", f"{project}/app/up"} <= set(said)


def test_ctrl_c_waits_until_the_changed_files_are_kept(project, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(project.parent))
    write({"run.sh": f"cat word | tee '{project}/app/a' > '{project}/app/b'", "a": "1", "b": "2"})
    calls, keep_copy = [], originals.keep_copy

    def interrupted_at_the_second(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return keep_copy(*arguments, **options)

    monkeypatch.setattr(originals, "keep_copy", interrupted_at_the_second)
    with pytest.raises(KeyboardInterrupt) as stop:
        against("sh run.sh")
    assert {path.name: path.read_text() for path in Path().glob("?.*")} == {"a.1": "1", "b.1": "2"}
    assert len(stop.value.__notes__) == 2 and not list(project.parent.glob("pilab-*"))


@pytest.mark.parametrize("how", ["PYTHONPATH", "editable install"])
def test_an_import_finds_the_versions_own_package(how, project, monkeypatch):
    if how == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", str(project / "src"))
    else:
        origin = f'{{"url": "{project.as_uri()}", "dir_info": {{"editable": true}}}}'
        write({"../../site/lib-1.dist-info/direct_url.json": origin})
        monkeypatch.setenv("PYTHONPATH", str(project.parent / "site"))
    assert printed(f"{PYTHON} -c 'import lib; print(lib.WORD)'") == ["old", "new"]


def test_an_editable_install_of_the_chosen_python_leads_to_each_version(project):
    venv.create(project / "env", symlinks=True)
    [site] = project.glob("env/lib/*/site-packages")
    (site / "lib.pth").write_text(str(project / "src"))
    options = CompareOptions(same=".+", python=chosen_python(str(project / "env")))
    with pytest.raises(PilabError, match=r"printed 'old'\n.*printed 'new'"):
        compare_against("HEAD", "python -c 'import lib; print(lib.WORD)'", options=options)


def test_an_environment_is_linked_and_not_copied(project):
    write({"../.venv/pyvenv.cfg": ""})
    assert printed("test -L ../.venv && cat word") == ["old", "new"]


def test_no_large_or_linked_file_of_the_users_is_written_to(project):
    with open("big.dat", "wb") as file:
        file.truncate(50_000_000)
    Path("linked").symlink_to(project / "data/more")
    assert printed("echo spoiled | tee big.dat > linked; cat ../data/more") == ["spoiled"] * 2
    assert (Path("big.dat").stat().st_size, Path("linked").read_text()) == (50_000_000, "2")


def test_a_project_too_large_to_copy_is_refused_until_its_data_is_linked(project):
    with open("../data/huge", "wb") as file:
        file.truncate(copies.MOST_COPIED_BYTES)
    with pytest.raises(PilabError, match=r"limit is 5,000 MB. The largest part is data"):
        printed("true")
    (project / "data").symlink_to((project / "data").rename(project.parent / "moved"))
    assert printed("cat ../data/more") == ["2", "2"]


def test_a_submodule_is_at_the_commit_that_the_revision_names(project):
    git("clone", str(project), "../../other")
    git("submodule", "add", str(project.parent / "other"), "inner")
    git("commit", "-m", "second")
    write({"inner/app/word": "new"})
    assert printed("cat inner/app/word") == ["old", "new"]


def test_the_old_version_is_a_and_a_file_is_compared_in_the_copies(project):
    write({"out": "mine"})
    options = CompareOptions(same_files=[project / "app/out"], runs=3)
    with pytest.raises(PilabError, match=r"A \(HEAD\) against B \(your files\).*'old' against"):
        compare_against("HEAD", "cat word > out", options=options)
    found = compare_against("HEAD", "cat word; cat in.dat > out", options=options)
    assert (len(found.revision), found.b.command) == (40, "cat word; cat in.dat > out")
    assert Path("out").read_text() == "mine"


def test_a_revision_with_the_same_code_is_pointed_out(project):
    git("commit", "-am", "second")
    with versions("HEAD") as same, versions("HEAD~1") as earlier:
        assert "the same code" in same.warnings[0]
        assert "the same code" not in earlier.warnings[0]


@pytest.mark.parametrize("name", ["HEAD~9", "--all", "nowhere"])
def test_an_unknown_revision_is_a_usage_error(name, project):
    with pytest.raises(UsageError, match="no such revision"):
        compare_against(name, "true")
