"""Real full disks: a small one, mounted where only the test can see it, and /dev/full."""

import shlex
import sys

import pytest

from pilab.base.processes import run
from tests.support.commands import PILAB

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("pilab --version > /dev/full", "MB free"),
        ("pilab compare --runs 3 true true > /dev/full", "MB free"),
        ("TMPDIR=$PWD/small pilab compare 'seq 100000' true", "set TMPDIR"),
        ("cat /dev/zero > small/fill; pilab compare --runs 3 --save small/a true", "small/a"),
    ],
)
def test_a_full_disk_is_named_as_the_cause(script, told, tmp_path):
    setup = f"""pilab() {{ {shlex.join(PILAB)} "$@"; }}
    mkdir small && mount -t tmpfs -o size=64k none small || exit 9"""
    done = run(["unshare", "-rm", "sh", "-c", f"{setup}\n{script}"], cwd=tmp_path, timeout=120)
    assert done.returncode == 1
    assert "the disk is full" in done.stderr and told in done.stderr
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
