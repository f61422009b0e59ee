"""`pilab doctor` on the practice cluster. Each fault is really made, on one host."""

import re
import shlex
import sys
import sysconfig
from pathlib import Path

import pytest

from pilab.cluster.doctor.slurm import job_scripts
from tests.support.cluster import ASK_FOR_PASSWORD, CUT_LINK, hidden, on_cluster, open_cluster
from tests.support.commands import ROOT

pytestmark = pytest.mark.cluster

DOCTOR = "pilab doctor --timeout 120 --hosts node01,node02,node03"
PACKAGES = sysconfig.get_path("purelib")
PYTHON_32 = ROOT / ".cache/arm/armhf/python"


def own_copy(folder):
    """The start of a fault: the host changes this folder for itself alone."""
    folder = shlex.quote(str(folder))
    return f"""layer=$(mktemp -d -p /run); mkdir $layer/upper $layer/work; chmod 755 $layer/upper
    mount -t overlay -o lowerdir={folder},upperdir=$layer/upper,workdir=$layer/work none {folder}
    cd {folder}; """


def findings(finished):
    """What is said of each host, as {host: text}. Every finding must come with a fix."""
    said = {}
    for block in finished.stdout.split("\n\n"):
        if match := re.match(r"(FAIL|warn)  (.*?): ", block):
            assert "Fix: " in block
            for host in match[2].split(", "):
                said[host] = said.get(host, "") + block
    assert finished.returncode == ("FAIL  " in finished.stdout), finished.stderr
    return said


def assert_found(finished, **expected):
    """These hosts, and no other, have findings, which match these patterns."""
    said = findings(finished)
    assert said.keys() == expected.keys(), finished.stdout
    for host, pattern in expected.items():
        assert re.search(pattern, said[host], re.DOTALL), finished.stdout


@pytest.mark.placement
def test_a_healthy_cluster_passes_by_ssh_and_in_slurm_jobs(workspace):
    (workspace / "hosts").write_bytes(
        b"\xef\xbb\xbfnode01 slots=4\r\n\r\nnode02:4 # x\r\nnode03\r\n"
    )
    batch = "sbatch --wait -N3 -o out --wrap 'pilab doctor' >&2; cat out"
    with open_cluster(cwd=workspace) as cluster:
        for script in ("pilab doctor --hostfile hosts", "salloc -N3 pilab doctor", batch):
            finished = cluster.run(script.replace("doctor", "doctor --timeout 90"))
            assert "3 ranks exchanged messages on node01, node02, node03" in finished.stdout
            assert_found(finished)
            assert f"would accept {len(job_scripts(workspace))} job scripts" in finished.stdout
        assert "code/mpi_job.sh" in job_scripts(workspace)
        assert cluster.run("squeue --noheader").stdout == ""


def test_hosts_that_are_down_or_ask_for_a_password_fail_and_the_rest_are_tried(workspace):
    faults = {"node02": CUT_LINK, "node03": ASK_FOR_PASSWORD}
    finished = on_cluster(DOCTOR, cwd=workspace, faults=faults)
    expected = {"node02": "FAIL.*is down", "node03": "FAIL.*password.*ssh-copy-id node03"}
    if "head" in findings(finished):  # Slurm may have missed the node by now, or not yet.
        expected["head"] = "^warn.*too few working nodes"
    assert_found(finished, **expected)
    assert "ranks exchanged messages on node01\n" in finished.stdout


def test_a_host_that_lets_you_in_and_then_stalls_is_given_up(workspace):
    stall = f"""printf '#!/bin/sh\\nexec sleep 600' >/run/python; chmod 755 /run/python
    mount --bind /run/python {shlex.quote(sys.executable)}"""
    finished = on_cluster("pilab doctor --hosts node01", cwd=workspace, faults={"node01": stall})
    assert_found(finished, node01="FAIL.*No answer in")


def test_two_names_for_one_machine_are_not_taken_for_two_machines(workspace):
    alias = "sed -i 's/ node01$/ node01 spare/' /etc/hosts"
    script = "pilab doctor --timeout 120 --hosts node01,spare"
    finished = on_cluster(script, cwd=workspace, faults={"head": alias})
    assert_found(finished, node01="FAIL.*fewer hosts", spare="FAIL.*fewer hosts")


def test_other_refusals_by_ssh_are_told_apart(workspace):
    faults = {
        "node01": "kill $(cat /run/sshd.pid)",
        "head": """sed -i 's/^[*]/node01/' /etc/pilab/known_hosts
        echo 'hosts: files' >/etc/nsswitch.conf; sed -i /node03/d /etc/hosts""",
    }
    assert_found(
        on_cluster(DOCTOR, cwd=workspace, faults=faults),
        node01="ssh server is down",
        node02="does not know this host",
        node03="No host has this name",
    )


def test_python_or_a_package_missing_or_different_on_a_node(workspace):
    faults = {
        "node01": hidden(sys.prefix),
        "node02": own_copy(PACKAGES) + "rm -r mpi4py mpi4py-*",
        "node03": own_copy(PACKAGES) + "echo '__version__ = \"1.26.0\"' >>numpy/__init__.py",
    }
    assert_found(
        on_cluster(DOCTOR, cwd=workspace, faults=faults),
        node01="FAIL.*Python is missing",
        node02="FAIL.*mpi4py is not installed",
        node03=r"FAIL.*numpy is 1.26.0, but \S+ on head",
    )


def test_a_workspace_that_is_missing_different_or_only_a_copy(workspace):
    place = shlex.quote(str(workspace))
    copy = f"cp -a {place} /run/copy; mount --bind /run/copy {place}; "
    faults = {
        "node01": hidden(workspace.parent),
        "node02": copy + "echo >>/run/copy/code/mpi_numpi.py",
        "node03": copy,
    }
    assert_found(
        on_cluster(DOCTOR, cwd=workspace, faults=faults),
        node01="FAIL.*workspace .* is missing",
        node02="FAIL.*code/mpi_numpi.py is different",
        node03="^warn.*is a copy",
    )


def test_a_name_on_127_0_1_1_and_clocks_that_are_apart(workspace):
    libraries = list(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"))
    if not libraries:
        pytest.skip("not installed: libfaketime")
    python = Path(sys.executable)
    shift = f"""{own_copy(python.parent)} mv {python.name} real-python
    echo '#!/bin/sh
    FAKETIME={{}} LD_PRELOAD={libraries[0]} exec "{python.parent}/real-python" "$@"' >{python.name}
    chmod 755 {python.name}"""
    faults = {
        "node01": "sed -i 's/.* node01$/127.0.1.1 node01/' /etc/hosts",
        "node02": shift.format("+10m"),
        "node03": shift.format("-3d"),
    }
    assert_found(
        on_cluster(DOCTOR, cwd=workspace, faults=faults),
        node01="FAIL.*node01 resolves to 127.0.1.1",
        node02="FAIL.*10 minutes ahead of head",
        node03="FAIL.*3 days behind head",
    )


@pytest.mark.parametrize(
    ("memory", "finding"),
    [("256MB", "FAIL.*Too little memory: 268 MB"), ("512MB", "^warn.*536 MB")],
)
def test_a_node_with_little_memory(workspace, memory, finding):
    options = ["--nodes", 1, "--memory", memory]
    assert_found(
        on_cluster("pilab doctor --timeout 120 --hosts node01", *options, cwd=workspace),
        node01=finding,
        head="too few working nodes or cores for .*code/mpi_job.sh",
    )


@pytest.mark.rare
def test_a_node_with_a_32_bit_python(workspace):
    if not PYTHON_32.exists():
        pytest.skip("run .ci/fetch-arm for a 32-bit Python")
    fault = f"""printf '#!/bin/sh\\nPYTHONPATH="{ROOT}/src" exec "{PYTHON_32}" "$@"' >/run/python
    chmod 755 /run/python; mount --bind /run/python {shlex.quote(sys.executable)}"""
    finished = on_cluster(DOCTOR, cwd=workspace, faults={"node02": fault})
    assert_found(finished, node02=r"FAIL.*\(32-bit\), but \S+ \(64-bit\) on head.*Python is 32-bit")


@pytest.mark.mpi
def test_nodes_that_head_can_reach_but_that_cannot_reach_each_other(workspace):
    cut = "ip route add blackhole $(getent hosts node02 | cut -d ' ' -f 1)"
    finished = on_cluster(
        "pilab doctor --hosts node01,node02", cwd=workspace, faults={"node01": cut}
    )
    assert_found(finished, node01="FAIL.*Logins work", node02="FAIL.*Logins work")


def test_sample_readings_of_a_pi_are_reported_and_explained(workspace):
    def pi(millidegrees, throttled):
        return f"""mount -t tmpfs none /sys/firmware; mount -t tmpfs none /sys/class/thermal
        mkdir -p /sys/firmware/devicetree/base /sys/class/thermal/thermal_zone0
        printf 'Raspberry Pi 4 Model B Rev 1.4\\0' >/sys/firmware/devicetree/base/model
        echo {millidegrees} >/sys/class/thermal/thermal_zone0/temp
        {own_copy(Path(sys.executable).parent)}
        printf '#!/bin/sh\\necho throttled={throttled}' >vcgencmd; chmod 755 vcgencmd"""

    samples = [(48200, "0x0"), (52000, "0x50005"), (84000, "0x60006"), (50000, "0x50000")]
    faults = {f"node0{number}": pi(*sample) for number, sample in enumerate(samples, 1)}
    finished = on_cluster(DOCTOR + ",node04", "--nodes", 4, cwd=workspace, faults=faults)
    assert re.search("node01 +Raspberry Pi 4 Model B Rev 1.4,.*48 °C, never thr", finished.stdout)
    assert_found(
        finished,
        node02="^FAIL.*Under-voltage now.*power supply[^F]*$",
        node03="^warn.*Throttled now.*fan",
        node04="^warn.*Under-voltage since it booted",
    )


def test_nodes_with_no_real_memory_fail_since_slurm_would_refuse_every_job(workspace):
    as_minihpc = """sed -i 's/ RealMemory=[0-9]*//; /^DefMemPerCPU/d; s/CR_CPU_Memory/CR_Core/' \\
        /etc/slurm/slurm.conf
    old=$(cat /run/slurm/slurmctld.pid); kill "$old"; while kill -0 "$old"; do sleep 0.05; done
    slurmctld -c </dev/null >/dev/null 2>&1; until sinfo; do sleep 0.05; done"""
    with open_cluster(cwd=workspace) as cluster:
        cluster.as_root("head", as_minihpc)
        refusal = "Memory specification can not be satisfied"
        assert refusal in cluster.run("sbatch code/mpi_job.sh").stderr
        finished = cluster.run("pilab doctor --timeout 120")
    assert_found(finished, head="^FAIL.*refuse.*code/mpi_job.sh.*Add RealMemory")


def test_what_cannot_be_seen_in_a_job_script_is_named(workspace):
    text = (workspace / "code/mpi_job.sh").read_text()
    for name, content in {
        "hard": text.replace("#SBATCH ", "#SBATCH\xa0").encode(),
        "wide": text.encode("utf-16"),
        "marked": text.encode("utf-8-sig"),
        "windows": text.replace("\n", "\r\n").encode(),
    }.items():
        (workspace / f"code/{name}.sh").write_bytes(content)
    said = findings(on_cluster("pilab doctor --timeout 120", cwd=workspace))["head"]
    for cause in ("hard.sh has a non-breaking", "wide.sh is not UTF-8", "marked.sh starts", "CRLF"):
        assert cause in said


def test_a_slurm_that_does_not_answer_is_a_warning(workspace):
    stop = """echo MessageTimeout=1 >>/etc/slurm/slurm.conf
    old=$(cat /run/slurm/slurmctld.pid); kill "$old"; while kill -0 "$old"; do sleep 0.05; done"""
    finished = on_cluster("pilab doctor", "--nodes", 1, cwd=workspace, faults={"head": stop})
    assert_found(finished, head="^warn.*does not answer.*slurmctld")
