import argparse
import math
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

import pytest

from pilab.checks import Result, counted, last_lines, run

READ = Result("the #SBATCH lines, read as sbatch reads them", None)

# sbatch's options, less those that would not run the script once, such as --array and --hold.
NUMBERS = "-N/--nodes -n/--ntasks --ntasks-per-node/--tasks-per-node -c/--cpus-per-task"
TEXTS = """
    -t/--time --mem --mem-per-cpu -J/--job-name -o/--output -e/--error -i/--input -D/--chdir
    -p/--partition -A/--account -q/--qos --reservation -C/--constraint --prefer -M/--clusters
    --cluster-constraint -w/--nodelist -x/--exclude -F/--nodefile -L/--licenses --wckey --gres
    --gres-flags --tmp --network --switches --mail-type --mail-user --export --export-file
    --comment --open-mode --signal -b/--begin --deadline --time-min -d/--dependency --priority
    --kill-on-invalid-dep --hint -m/--distribution --mem-bind --cpu-freq --mincpus --profile
    --ntasks-per-core --ntasks-per-socket --threads-per-core --cores-per-socket --sockets-per-node
    -B/--extra-node-info --acctg-freq --wait-all-nodes --mcs-label --container
"""
SWITCHES = """
    --exclusive --requeue --no-requeue -W/--wait --parsable -Q/--quiet -v/--verbose --nice
    -k/--no-kill --contiguous --spread-job --use-min-nodes -s/--oversubscribe --get-user-env
    --propagate --ignore-pbs
"""

LAUNCHERS = r"mpirun|mpiexec|srun"
PYTHONS = r"python(?:3(?:\.\d+)?)?"
HOSTS = ["given1", "given2", "given3"]
NOTE_THE_CALL = 'printf "%s\\037" "$PWD" {name} "$@" >>"$STARTED"; printf "\\036" >>"$STARTED"'
LIST_THE_HOSTS = f'case "$*" in *hostname*) printf "%s\\n" {" ".join(HOSTS)};; esac'
# A site's set-up commands need not exist here, and might put the real programs first.
SET_UP = "source . module ml conda mamba micromamba spack workon deactivate ulimit"
# macOS has no timeout.
TIMEOUT = """timeout() {
    while [[ $1 == -* ]]; do case $1 in -[ks]|--signal|--kill-after) shift;; esac; shift; done
    shift; "$@"
}"""


class Sbatch(argparse.ArgumentParser):
    def error(self, message):
        READ.fail("options that sbatch has and this job can use, as --name=value", got=message)


def count(text):
    least, _, most = text.partition("-")  # --nodes=3-3 is a range
    if not 1 <= int(least) == int(most or least) <= 10**6:
        raise ValueError
    return int(least)


def directives(text):
    """The #SBATCH lines above the first command, and any that Slurm would pass over."""
    lines = text.splitlines()
    commands = (n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
    header = lines[: next(commands, len(lines))]
    read = [line for line in header if line.startswith("#SBATCH")]
    meant = [line for line in lines if re.match(r"[\s#!]*SBATCH\s+-", line, re.IGNORECASE)]
    return read, [line for line in meant if line not in read]


def request(learner):
    parser = Sbatch(add_help=False)
    for options, how in [
        (NUMBERS, {"type": count}),
        (TEXTS, {}),
        (SWITCHES, {"nargs": "?", "const": True}),
    ]:
        for names in options.split():
            parser.add_argument(*names.split("/"), **how)
    words = []
    for line in directives(learner.text)[0]:
        try:
            words += (found := shlex.split(line.removeprefix("#SBATCH"), comments=True))
        except ValueError:
            READ.fail("quotes in pairs", "A quotation mark is never closed.", line)
        is_spaced = any(word.startswith("=") or re.fullmatch(r"--[\w-]+=", word) for word in found)
        READ.expect(not is_spaced, "--name=value", "There is a space beside the = sign.", line)
    return parser.parse_args(words)


def ignored(learner, option):
    """Why Slurm passes over a line that has this option, if there is such a line."""
    for line in directives(learner.text)[1]:
        if re.search(option, line) and line.startswith("#SBATCH"):
            return f"Slurm stops reading options at the first command, so it never sees `{line}`."
        if re.search(option, line):
            return f"Slurm reads `{line}` as an ordinary comment. Look at how it starts."
    return ""


def missing(learner, option, what, expected):
    READ.fail(expected, ignored(learner, option), f"no request for {what}")


def seconds(text):
    """M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. 0 is no limit."""
    if text.upper() in ("UNLIMITED", "INFINITE", "-1"):
        return 0
    if not (found := re.fullmatch(r"(?:(\d{1,9})-)?(\d{1,9}(?::\d{1,9}){0,2})", text)):
        READ.fail("a time such as 00:10:00", "Slurm takes no units or fractions.", f"--time={text}")
    parts = [int(part) for part in found[2].split(":")]
    scales = [3600, 60, 1] if found[1] or len(parts) == 3 else [60, 1]
    within_the_day = sum(part * scale for part, scale in zip(parts, scales, strict=False))
    return int(found[1] or 0) * 86_400 + within_the_day


def megabytes(text):
    if not (found := re.fullmatch(r"(\d{1,12})(?:([KMGT])B?)?", text.upper())):
        READ.fail("a size such as 300M", "Slurm takes a whole number, then K, M or G.", text)
    return math.ceil(int(found[1]) * 1024 ** ("KMGT".index(found[2] or "M") - 1))


def slurm_variables(job, workspace):
    """What Slurm sets in a batch script. Some are set only if the job gives that option."""
    slurm = {"JOB_NAME": job.job_name or "job_script.sh", "JOB_PARTITION": job.partition or "pi"}
    slurm |= {"JOB_ACCOUNT": job.account or "class", "JOB_QOS": job.qos or "normal"}
    slurm |= {"SUBMIT_DIR": workspace, "SUBMIT_HOST": "head", "CLUSTER_NAME": "pi"}
    slurm |= {"JOB_USER": "learner", "TOPOLOGY_ADDR": HOSTS[0], "TOPOLOGY_ADDR_PATTERN": "node"}
    slurm |= {"CONF": "/etc/slurm/slurm.conf", "NODE_ALIASES": "(null)"}
    for names, value in [
        ("JOB_ID JOBID TASK_PID JOB_UID JOB_GID", 1000),
        ("JOB_START_TIME JOB_END_TIME", 1_700_000_000),
        ("NTASKS NPROCS", 6),
        ("JOB_NUM_NODES NNODES", 3),
        ("NTASKS_PER_NODE CPUS_ON_NODE", 2),
        ("TASKS_PER_NODE JOB_CPUS_PER_NODE", "2(x3)"),
        ("JOB_NODELIST NODELIST", "given[1-3]"),
        ("NODEID PROCID LOCALID GTIDS PRIO_PROCESS", 0),
        ("CPUS_PER_TASK", job.cpus_per_task),
        ("TRES_PER_TASK", job.cpus_per_task and f"cpu={job.cpus_per_task}"),
        ("MEM_PER_CPU", job.mem_per_cpu and megabytes(job.mem_per_cpu)),
        ("MEM_PER_NODE", job.mem and megabytes(job.mem)),
        ("JOB_RESERVATION", job.reservation),
        ("JOB_DEPENDENCY", job.dependency),
        ("DISTRIBUTION", job.distribution),
        ("EXPORT_ENV", job.export),
        ("NTASKS_PER_CORE", job.ntasks_per_core),
        ("NTASKS_PER_SOCKET", job.ntasks_per_socket),
        ("THREADS_PER_CORE", job.threads_per_core),
    ]:
        slurm |= dict.fromkeys(names.split(), value)
    variables = {f"SLURM_{name}": str(value) for name, value in slurm.items() if value is not None}
    return variables | {"SLURMD_NODENAME": HOSTS[0]}


def stand_in(name):
    note = NOTE_THE_CALL.format(name=Path(name).name)
    if name.endswith("srun"):
        note = f'set -- ${{SLURM_MPI_TYPE:+"--mpi=$SLURM_MPI_TYPE"}} "$@"; {note}'
    return f"{note}; {LIST_THE_HOSTS}" if name.endswith(("srun", "scontrol")) else note


def install_stand_ins(folder, script):
    """Programs, for `exec` and `which`; and functions, which win over any PATH or full path."""
    names = ["mpirun", "mpiexec", "srun", "sbatch", "scontrol", "sacct", "python", "python3"]
    folder.mkdir()
    for name in names:
        (folder / name).write_text(f"#!/bin/sh\n{stand_in(name)}\n")
        (folder / name).chmod(0o755)
    by_path = re.findall(rf"[\w./+-]*/(?:{LAUNCHERS}|{PYTHONS})\b", script)
    functions = [f"{name}() {{ {stand_in(name)}; }}" for name in names + by_path]
    functions += [f"{name}() {{ :; }}" for name in SET_UP.split()]
    (folder / "functions").write_text("\n".join([*functions, TIMEOUT, ""]), encoding="utf-8")


@pytest.fixture(scope="module")
def started(learner, tmp_path_factory):
    """A pretend job: how it ended, its workspace, and the folder and words of each command."""
    job, top = request(learner), tmp_path_factory.mktemp("job").resolve()
    workspace, spool, log = top / "workspace", top / "spool", top / "started"
    for folder in (workspace / "work", workspace / "code", spool):
        folder.mkdir(parents=True)
    for file in (workspace / "code/mpi_numpi.py", log):
        file.touch()
    (spool / "slurm_script").write_bytes(learner.text.encode())  # Slurm runs a copy
    install_stand_ins(top / "bin", learner.text)
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("SLURM")},
        **slurm_variables(job, workspace),
        "PATH": f"{top}/bin:{os.defpath}",
        "VIRTUAL_ENV": str(top),
        "BASH_ENV": str(top / "bin/functions"),
        "STARTED": str(log),
    }
    folder = workspace / (job.chdir or "")
    folder = folder if folder.is_dir() else workspace
    ran = run(["bash", spool / "slurm_script"], cwd=folder, env=environment, timeout=15)
    calls = log.read_text(errors="replace").split("\036")[:-1]
    return ran, workspace, [call.split("\037")[:-1] for call in calls]


def pi_command(started):
    """The folder and the words of the one command that names the program."""
    ran, workspace, calls = started
    errors = ran.stderr.replace(f"{workspace.parent}/spool/slurm_script: ", "")
    result = Result("your script, with replacements for mpirun, srun and python", None, errors)
    result.expect(not ran.timed_out, "a script that ends", got="no end after 15 s")
    ours = [call for call in calls if "mpi_numpi.py" in " ".join(call[1:])]
    cause = "Start it once: the launcher makes the copies." if ours else last_lines(errors, 1)
    result.expect(len(ours) == 1, "one run of mpi_numpi.py", cause, counted(len(ours), "run"))
    folder, *words = ours[0]
    if re.search(r"\b(ba)?sh -l?c ", " ".join(words)):
        words = " ".join(words).split()
    return result, Path(folder), words


def test_sbatch_would_take_the_file(learner):
    first = repr(learner.text.partition("\n")[0][:60])
    saved = learner.path.read_bytes()
    result = Result("the file, as sbatch sees it", None)
    cause = "sbatch refuses a byte order mark. Save the file as plain UTF-8, without BOM."
    result.expect(not saved.startswith(b"\xef\xbb\xbf"), "#! first", cause, "a hidden mark first")
    cause = "sbatch refuses them. In your editor, change the line endings from CRLF to LF."
    result.expect(b"\r" not in saved, "Unix line endings", cause, "Windows line endings")
    cause = "The very first line must name the shell that runs the script."
    is_named = re.match(rb"#! */(\S*/)?(env +(-S +)?)?(ba|da|k|z)?sh\s", saved)
    result.expect(is_named, "#!/bin/bash", cause, first)
    request(learner)


def test_it_reserves_two_cores_on_each_of_three_nodes(learner):
    job, expected = request(learner), "3 nodes, with 2 tasks on each"
    if job.ntasks_per_node is None and job.ntasks == 6 and not ignored(learner, "tasks-per-node"):
        cause = "Slurm is free to place six tasks as four, one and one. Say how many go on a node."
        READ.fail(expected, cause, "6 tasks, on any nodes")
    if job.ntasks_per_node is None:
        missing(learner, "tasks-per-node", "a number of tasks on each node", expected)
    if job.nodes is None and job.ntasks is None:
        missing(learner, "--nodes|-N", "a number of nodes", expected)
    nodes = job.nodes or math.ceil(job.ntasks / job.ntasks_per_node)
    tasks = job.ntasks or nodes * job.ntasks_per_node
    got = f"{counted(tasks, 'task')} on {counted(nodes, 'node')}, {job.ntasks_per_node} per node"
    cause = ""
    if job.ntasks == 2:
        cause = "--ntasks counts the ranks of the whole job, not those of one node."
    elif job.ntasks_per_node == 6:
        cause = "--ntasks-per-node counts the ranks of one node, not those of the whole job."
    READ.expect((nodes, job.ntasks_per_node, tasks) == (3, 2, 6), expected, cause, got)
    cause = "A rank uses one core. The others would be idle while people wait for them."
    greedy = job.exclusive or (job.cpus_per_task or 1) > 1
    READ.expect(not greedy, "one core per rank", cause, "more cores than ranks")


def test_its_time_limit_is_one_to_five_minutes(learner):
    expected = "a limit of 1 to 5 minutes"
    if (typed := request(learner).time) is None:
        missing(learner, "--time|-t ", "a time limit", expected)
    limit = seconds(typed)
    READ.expect(limit > 0, expected, "To Slurm, that means no limit at all.", f"--time={typed}")
    length = counted(limit, "second") if limit % 60 else counted(limit // 60, "minute")
    form = ["minutes", "minutes:seconds", "hours:minutes:seconds"][typed.count(":")]
    cause = "" if "-" in typed else f"Slurm reads that as {form}."
    READ.expect(60 <= limit <= 300, expected, cause, f"--time={typed}, which is {length}")


def test_its_memory_is_enough_and_leaves_room_for_others(learner):
    job, expected = request(learner), "200 to 512 MB on each node"
    if job.mem is None and job.mem_per_cpu is None:
        missing(learner, "--mem", "memory", expected)
    both = job.mem and job.mem_per_cpu
    READ.expect(not both, "one of them", "sbatch refuses the pair.", "--mem and --mem-per-cpu")
    each = megabytes(job.mem) if job.mem_per_cpu is None else 2 * megabytes(job.mem_per_cpu)
    READ.expect(each > 0, expected, "To Slurm, 0 means all of the node's memory.", "a size of 0")
    cause = ""
    if job.mem and 100 <= each < 200:
        cause = "--mem is for a whole node, and so for two ranks together."
    elif job.mem_per_cpu and each > 512:
        cause = "--mem-per-cpu counts once for each of a node's two ranks."
    READ.expect(200 <= each <= 512, expected, cause, f"{each} MB on each node")


def expect_six_ranks(result, launcher, options, got):
    """Each count that the launcher is given must agree with the allocation."""
    is_srun = launcher == "srun"
    counts = [
        ("-n|-np|--n|--np|--ntasks" + ("" if is_srun else "|-c"), 6, "ranks in the whole job"),
        (
            "-ppn|--?npernode|--n?tasks-per-node|ppr:" + ("" if is_srun else "|-N"),
            2,
            "ranks per node",
        ),
    ]
    if is_srun:
        counts += [("-N|--nodes", 3, "nodes"), ("-c|--cpus-per-task", 1, "cores per rank")]
    for names, right, meaning in counts:
        for name, value in re.findall(rf"[ =]({names})(?:[ =]?(\d+)|(?= |$))", options):
            cause = f"{name} is the number of {meaning}. Without it, {launcher} asks Slurm."
            if not value:
                cause = f"{name} has no number after it. A variable that is not set gives nothing."
            result.expect(value == str(right), "six ranks, two on each node", cause, got)


def test_it_starts_one_program_of_six_ranks(learner, started):
    result, _, words = pi_command(started)
    launcher, got, expected = words[0], shlex.join(words), "six ranks, started by a launcher"
    cause = "Slurm runs the script once, so this is one rank, and five cores are idle."
    result.expect(not re.fullmatch(PYTHONS, launcher), expected, cause, got)
    result.expect(re.fullmatch(LAUNCHERS, launcher), expected, got=got)
    names = [word.rpartition("/")[2] for word in words]
    cause = "One launcher starts copies of the other. Use only one."
    result.expect(
        not any(re.fullmatch(LAUNCHERS, name) for name in names[1:]), expected, cause, got
    )
    cause = "Without --mpi=, this srun starts six programs that cannot find each other."
    result.expect(launcher != "srun" or re.search("--mpi[= ]pmi", got), expected, cause, got)
    pythons = [n for n, name in enumerate(names) if re.fullmatch(PYTHONS, name)]
    result.expect(pythons, "a launcher that starts python, which then runs the file", got=got)
    modules = re.findall(r" -m (\S+)", " ".join(words[pythons[0] :]))
    result.expect(set(modules) <= {"mpi4py", "mpi4py.run"}, "no -m, or -m mpi4py", got=got)
    options = " ".join(words[: pythons[0]])
    expect_six_ranks(result, launcher, options, got)
    lists = re.findall(r" (?:--?hosts?|-H|-w|--nodelist)[ =](\S+)", options)
    has_file = re.search(r" (--?hostfile|-f|--?machinefile)\b", options)
    asked_slurm = any("hostname" in " ".join(call[2:]) for call in started[2])
    from_slurm = all("given" in hosts for hosts in lists) and (asked_slurm or not has_file)
    cause = "Slurm chooses the nodes, and they may not be the ones that you name."
    result.expect(from_slurm, "ranks on the job's own nodes", cause, got)
    commands = re.sub(r"(?m)(^|\s)#.*", "", learner.text)
    is_left = re.search(r"(?m)[^&]&\s*$", commands) and not re.search(r"\bwait\b", commands)
    cause = "The job ends when the script does, and Slurm stops whatever is still running."
    result.expect(not is_left, "a script that waits for its ranks", cause, "an & with no `wait`")


def test_it_throws_150_million_darts(started):
    result, folder, words = pi_command(started)
    script, workspace = next(word for word in words if "mpi_numpi.py" in word), started[1]
    path = Path(os.path.normpath(folder / script))
    is_found = path.match("code/mpi_numpi.py")
    if path.is_relative_to(workspace.parent):  # a path of the learner's own cannot be tried here
        is_found = path == workspace / "code/mpi_numpi.py"
    cause = "The job starts in the folder that you submit it from: the top of your workspace."
    if folder == workspace.parent / "spool":
        cause = "Slurm runs a copy of the script, so $0 is not in your workspace."
    result.expect(is_found, "a path that leads to code/mpi_numpi.py", cause, script)
    arguments = " ".join(words[words.index(script) + 1 :])
    samples = None
    with suppress(ValueError):
        samples = float(re.sub(r"--seed[ =]\d+", "", arguments))
    cause = "Give the total. The program shares it among the ranks." if samples == 25e6 else ""
    result.expect(samples == 150e6, "150000000 samples", cause, arguments or "no number")
