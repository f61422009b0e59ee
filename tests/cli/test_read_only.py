"""In a folder that may not be written, a command names the option that chooses another."""

import errno
import os
from pathlib import Path

import pytest

from pilab.base.errors import PilabError
from pilab.cli.app import build_app
from pilab.cli.output_option import writing_to


@pytest.fixture
def read_only(tmp_path, monkeypatch):
    """Root may write anywhere, so the refusals are staged."""
    monkeypatch.chdir(tmp_path)
    Path("job.py").write_text("")
    Path("old.csv").write_text("ranks,seconds\n1,2\n2,1\n")
    real_open, real_mkdir = Path.open, Path.mkdir

    def refuse_if_new(path):
        if path.resolve().is_relative_to(tmp_path) and not path.exists():
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))
        return path

    monkeypatch.setattr(Path, "open", lambda p, *a, **k: real_open(refuse_if_new(p), *a, **k))
    monkeypatch.setattr(Path, "mkdir", lambda p, *a, **k: real_mkdir(refuse_if_new(p), *a, **k))


@pytest.mark.parametrize(
    ("command", "named", "advice"),
    [
        ("profile job.py", "profiles", "-o ~/profiles"),
        ("verify job.py", "verified/job", "-o ~/verified"),
        ("scale -n 1 --cores 1 --no-mpirun echo {ranks}", "scaling.csv", "-o ~/scaling.csv"),
        pytest.param(
            "scale --replot old.csv", "old.png", "--plot ~/scaling.png", marks=pytest.mark.slow
        ),
    ],
)
def test_the_place_and_the_option_are_named(read_only, command, named, advice):
    words = command.split()
    with pytest.raises(PilabError) as refusal:
        build_app(words[0])(words, standalone_mode=False)
    assert refusal.value.cause.endswith(f"{named}: Permission denied.")
    assert refusal.value.fix.endswith(advice)


def test_a_refusal_elsewhere_is_not_blamed_on_the_output():
    with pytest.raises(PermissionError), writing_to(Path("profiles"), "-o", "profiles"):
        raise OSError(errno.EACCES, "Permission denied", "job.py")
