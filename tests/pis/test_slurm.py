"""What the set-up asks of Slurm, tried on the practice cluster's."""

from pathlib import Path

import pytest

from pilab.pis import slurm
from tests.support.cluster import open_cluster

pytestmark = pytest.mark.cluster

RESTART = """
old=$(cat /run/slurm/slurmctld.pid); kill "$old"; while kill -0 "$old"; do sleep 0.05; done
slurmctld -c </dev/null >/dev/null 2>&1; until sinfo; do sleep 0.05; done"""


def test_first_jobs_go_before_second_ones(workspace):
    turns = Path(slurm.__file__).with_name("take_turns.lua")
    settings = f"""cp '{turns}' /etc/slurm/job_submit.lua
    printf 'PriorityType=priority/basic\\nJobSubmitPlugins=lua\\n' >> /etc/slurm/slurm.conf"""
    submit = "sbatch --quiet --chdir=/ --begin=now+3600 --wrap true --job-name="
    other = "setpriv --reuid=nobody --regid=nogroup --clear-groups"
    with open_cluster("--nodes", 1, cwd=workspace) as cluster:
        cluster.as_root("head", settings + RESTART)
        cluster.as_root("head", f"cd /; {submit}first; {submit}second; {other} {submit}other")
        queue = cluster.run("squeue --noheader --sort=-p --format=%j").stdout
    assert queue.split() == ["first", "other", "second"]


def test_our_job_scripts_run_where_no_nodes_memory_is_declared(workspace):
    as_minihpc = """sed -i 's/ RealMemory=[0-9]*//; /^DefMemPerCPU/d; s/CR_CPU_Memory/CR_Core/' \\
        /etc/slurm/slurm.conf"""
    job = "sbatch --wait --nodes=1 --output=work/pi.out code/mpi_job.sh 1e5 && cat work/pi.out"
    ((name, value),) = slurm.ANY_MEMORY.items()
    with open_cluster("--nodes", 1, cwd=workspace) as cluster:
        cluster.as_root("head", as_minihpc + RESTART)
        assert "Memory specification" in cluster.run(job).stderr
        finished = cluster.run(f"{name}={value} {job}")
    assert "pi is 3.1" in finished.stdout, finished.stderr
