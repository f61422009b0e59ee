"""The practice cluster itself: who you are on it, its limits, and what it leaves behind."""

import os
import pty
import pwd
import select
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from pilab.base.processes import family, run, running
from tests.support.cluster import (
    cgroups_of,
    cluster_environment,
    on_cluster,
    open_cluster,
    ordinary_user,
    require_cluster,
    share_of,
    users_workspace,
)
from tests.support.commands import PILAB, eventually, pilab, require

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def home():
    with users_workspace() as workspace:
        yield workspace


@pytest.fixture(scope="module")
def cluster(home):
    options = ["--memory", "256MB", "--link", "8Mbit", "--slow", "node03", "--slow-share", 0.9]
    with open_cluster(*options, cwd=home, user=ordinary_user(), env={"MINE": "1"}) as cluster:
        yield cluster


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def test_a_command_keeps_its_words_its_input_and_its_status():
    require_cluster()
    script = 'cat; printf "[%s]" "$@"; yes | head -1; exit 7'
    command = [*PILAB, "cluster", "--nodes", "1", "--", "sh", "-c", script, "sh", "a b", "--nodes"]
    finished = run(["sh", "-c", 'echo in | "$@"', "sh", *command], timeout=180)
    assert (finished.returncode, finished.stderr) == (7, "")
    assert finished.stdout == "in\n[a b][--nodes]y\n"


def test_a_command_that_is_missing_or_killed_ends_as_in_a_shell():
    assert on_cluster("kill -KILL $$", "--nodes", 1).returncode == 137
    finished = pilab("cluster", "--nodes", 1, "--", "sinfo | head")
    assert finished.returncode == 127
    assert "bash -c" in finished.stderr


def test_under_sudo_you_keep_your_name_folder_and_environment(home, tmp_path):
    require("sudo")
    account = pwd.getpwnam(ordinary_user())
    (tmp_path / "rule").write_text(f"{account.pw_name} ALL=(root) NOPASSWD: {PILAB[0]}\n")
    # Root must run none of the caller's programs, whatever their PATH says.
    (own := home / "work/bin").mkdir()
    for name in ("nsenter", "setpriv", "unshare", "ip", "mount", "slurmd", "munged", "ssh-keygen"):
        (own / name).write_text("#!/bin/sh\nexit 1\n")
        (own / name).chmod(0o755)
    rule = 'mount -n -t tmpfs -o mode=755 tmpfs /etc/sudoers.d; cp "$0" /etc/sudoers.d; exec "$@"'
    script = 'id -un; hostname; pwd; echo "$HOME $MINE $LD_LIBRARY_PATH"; which python; srun id -un'
    mine = {"HOME": "/mine", "MINE": "a b", "LD_LIBRARY_PATH": "/lib/mine"}
    finished = run(
        [
            *("unshare", "--mount", "sh", "-ec", rule, tmp_path / "rule", "setpriv"),
            *(f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--init-groups"),
            *("env", f"PATH={own}:{os.defpath}", "sudo", *PILAB, "cluster", "sh", "-c", script),
        ],
        cwd=home,
        env={"PATH": os.environ["PATH"], **mine},
        timeout=180,
    )
    python = str(Path(PILAB[0]).with_name("python"))
    expected = [account.pw_name, "head", str(home), "/mine a b /lib/mine", python, account.pw_name]
    assert finished.stdout.splitlines() == expected, finished.stderr


def test_the_shell_outlives_a_ctrl_c_and_ends_with_exit(home):
    environment = cluster_environment(ordinary_user(), {"SHELL": "/bin/bash", "HOME": str(home)})
    ours, theirs = pty.openpty()
    seen = b""

    def shows(text):
        nonlocal seen
        while select.select([ours], [], [], 0)[0]:
            seen += os.read(ours, 4096)
        return text in seen

    # The subshell is not a session leader, so setsid becomes pilab, on a terminal of its own.
    command = ["sh", "-c", '(setsid --ctty "$@"); exit $?', "sh", *PILAB, "cluster"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with running(command, cwd=home, env=environment, **streams) as process:
        for expected, typed in [
            (b"on head, with 3 nodes of 1024 MiB", b"sh -c 'echo sleep$((1+1)); exec sleep 600'\n"),
            (b"sleep2", b"\x03"),
            (b"^C", b"ssh node03 'echo on $(hostname)'\n"),
            (b"on node03", b"exit 3\n"),
            (b"The practice cluster is gone", b""),
        ]:
            assert eventually(lambda expected=expected: shows(expected), 120), seen
            os.write(ours, typed)
        assert process.wait(60) == 3
    os.close(ours)
    os.close(theirs)
    assert b"job control" not in seen and b"process group" not in seen, seen


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL, "exit"])
def test_however_it_ends_nothing_is_left(ending, tmp_path):
    with open_cluster("--nodes", 2, "--slow", "node02", cwd=tmp_path) as cluster:
        assert cluster.run("sbatch --wrap 'sleep 600'; ssh node02 'sleep 600 >&- 2>&- &'").ok
        processes = family(cluster.process.pid)
        assert cgroups_of(cluster.process.pid)
        if ending == "exit":
            cluster.holder.kill()
        elif ending == signal.SIGKILL:
            cluster.process.kill()
        else:
            os.killpg(cluster.process.pid, ending)
        cluster.process.wait(60)
        # A namespace and its mounts last only as long as a process is in it.
        assert eventually(lambda: not alive(processes) and not cgroups_of(cluster.process.pid))


def test_two_run_at_once_with_their_own_keys_and_the_machine_is_unchanged(cluster):
    def machine():
        script = "ip -br link; ip route; hostname; cat /proc/mounts /etc/hosts; ls -lR /etc/s[sl]*"
        return run(["sh", "-c", script], timeout=60).stdout, Path("/etc/pilab").exists()

    before = machine()
    with open_cluster("--nodes", 1) as other:
        assert machine() == before
        assert other.run("sinfo -ho %N; ssh node01 hostname").stdout == "node01\nnode01\n"
        assert cluster.run("sinfo -ho %N").stdout == "node[01-03]\n"
        for key in ("munge.key", "host_key", "user_key"):
            read = f"sha256sum /etc/pilab/{key}"
            assert other.as_root("head", read) != cluster.as_root("head", read)
    assert machine() == before


def test_no_cable_or_route_leads_outside(cluster):
    ours = os.readlink("/proc/self/ns/net")
    assert ours not in [os.readlink(f"/proc/{pid}/ns/net") for pid in cluster.pids.values()]
    for host in cluster.pids:
        routes = cluster.as_root(host, "ip route").splitlines()
        assert [route.split()[0] for route in routes] == ["10.141.0.0/24"]
        # Every cable that leaves a host ends at another one.
        cables = cluster.as_root(host, "ip -o link show type veth").count("link-netnsid")
        assert cables == (3 if host == "head" else 1)


@pytest.mark.parametrize(
    ("attempt", "refusal"),
    [
        ("ssh root@node01 id", "Permission denied"),
        ("sbatch --uid=0 --wrap id", "only permitted by root"),
        ("scontrol reconfigure", "Invalid user id"),
        ("cat /etc/pilab/munge.key", "Permission denied"),
        ("cat /etc/pilab/host_key", "Permission denied"),
    ],
)
def test_the_caller_is_refused_what_belongs_to_root(cluster, attempt, refusal):
    finished = cluster.run(attempt)
    assert not finished.ok
    assert refusal in finished.stderr


@pytest.mark.parametrize("way_in", ["", "ssh node01", "srun"])
def test_the_caller_can_gain_no_privilege_and_write_nothing_that_root_reads(cluster, way_in):
    status = cluster.run(f"{way_in} cat /proc/self/status").stdout
    assert "NoNewPrivs:\t1" in status and "CapEff:\t0000000000000000" in status
    assert "0" not in cluster.run(f"{way_in} id -G").stdout.split()
    places = "/etc/pilab /etc/slurm /etc/ssh /etc/pam.d /etc/hosts /run"
    found = cluster.run(f"{way_in} find {places} -writable -type f,d").stdout.split()
    scratch = ("/run/tmp", "/run/lock", "/run/media")
    assert {Path(path).name for path in found if not path.startswith(scratch)} == {"user_key"}


def test_roots_daemons_have_none_of_the_callers_environment(cluster):
    assert cluster.run("echo $MINE").stdout == "1\n"
    for host, pid in cluster.pids.items():
        for process in psutil.Process(pid).children():
            assert "MINE" not in process.environ(), (host, process)


def test_the_callers_own_ssh_settings_are_passed_over(cluster, home):
    # The home folder is replaced only in head's own /etc/passwd.
    (home / ".ssh").mkdir()
    (home / ".ssh/config").write_text("Host node01\n  HostName node02\n")
    entry = rf"s|^\({cluster.account.pw_name}:.*:\)[^:]*\(:[^:]*\)$|\1{home}\2|"
    cluster.as_root("head", f"sed -i '{entry}' /etc/passwd")
    assert cluster.run("/run/pilab/ssh -G node01 | grep ^hostname").stdout == "hostname node02\n"
    assert cluster.run("ssh node01 hostname").stdout == "node01\n"


def test_a_command_by_ssh_passes_over_the_callers_bashrc(cluster, home):
    (home / ".bashrc").write_text("echo read it\n")
    entry = rf"s|^\({cluster.account.pw_name}:.*:\)[^:]*:[^:]*$|\1{home}:/bin/bash|"
    cluster.as_root("node03", f"sed -i '{entry}' /etc/passwd")
    assert cluster.run("ssh node03 pwd").stdout == f"{home}\n"


def test_a_node_kills_a_process_that_outgrows_its_memory_and_carries_on(cluster):
    fill = "srun -w node02 python -c 'b\"x\" * {} * 2**20'"
    assert "Killed" in cluster.run(fill.format(300)).stderr
    assert cluster.run(fill.format(150)).ok


def test_a_link_is_no_faster_than_asked(cluster):
    started = time.monotonic()
    assert cluster.run("ssh node01 head -c 1000000 /dev/zero | wc -c").stdout == "1000000\n"
    assert time.monotonic() - started > 0.9  # 1 MB takes 1 s at 8 Mbit/s


def test_a_program_on_a_slow_node_is_held_to_its_share(cluster):
    assert share_of(cluster, "node03") == 0.9


def test_a_host_that_cannot_start_says_why_and_leaves_nothing():
    require_cluster()
    finished = run(["setpriv", "--bounding-set=-sys_admin", *PILAB, "cluster", "true"], timeout=180)
    assert finished.returncode == 1
    assert "--privileged" in finished.stderr and "Lessons 00 to 06" in finished.stderr
