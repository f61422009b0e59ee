import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from pilab.base.errors import DamagedRecord, NewerRecord
from pilab.base.records import Format


@dataclass
class Run:
    folder: Path
    seconds: list[float]


RUN = Format("run", Run, [lambda old: old | {"seconds": [old["time"]]}])


def stored(tmp_path, **fields):
    (path := tmp_path / "run.json").write_text(json.dumps({"format": "pilab-run", **fields}))
    return path


def test_a_record_comes_back_as_it_was_written(tmp_path):
    run = Run(Path("my café"), [0.5, float("inf")])
    RUN.write(path := tmp_path / "run.json", run, private=True)
    assert RUN.read(path) == run and path.stat().st_mode & 0o077 == 0


def test_an_old_version_is_upgraded_as_it_is_loaded(tmp_path):
    assert RUN.read(stored(tmp_path, version=1, folder="a", time=2)) == Run(Path("a"), [2.0])


def test_a_newer_version_is_refused_and_not_called_damaged(tmp_path):
    with pytest.raises(NewerRecord, match="Upgrade pilab"):
        RUN.read(stored(tmp_path, version=3))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"version": 2, "folder": "a", "seconds": ["1"]}, r"seconds\[0\]"),
        ({"version": 2, "folder": 3, "seconds": []}, "folder"),
        ({"version": 1, "folder": "a"}, "not a whole pilab run file of version 1"),
        ({"version": 0}, "not a pilab run file"),
        ({"version": 2, "format": "other"}, "not a pilab run file"),
    ],
)
def test_damage_is_named(tmp_path, fields, cause):
    with pytest.raises(DamagedRecord, match=cause):
        RUN.read(stored(tmp_path, **fields))
