"""Lines as the tools print them, by a few words of the troubleshooting row that answers them."""

PASTED = {
    "command not found": [
        "bash: kernprof: command not found",
        "zsh: command not found: pilab",
        "/var/spool/slurmd/job00412/slurm_script: line 14: mpirun: command not found",
    ],
    "No module named 'numpy'": [
        "ModuleNotFoundError: No module named 'line_profiler'",
        "ModuleNotFoundError: No module named 'numpy'",
        "ModuleNotFoundError: No module named 'matplotlib'",
        "ModuleNotFoundError: No module named 'mpi4py'",
    ],
    "'pi_helpers'": ["ModuleNotFoundError: No module named 'mpi_guard'"],
    "name ... is not defined": ["NameError: name 'np' is not defined. Did you mean: 'n'?"],
    "'NoneType'": [
        "TypeError: object of type 'NoneType' has no len()",
        "TypeError: unsupported operand type(s) for *: 'int' and 'NoneType'",
        "TypeError: 'NoneType' object is not subscriptable",
    ],
    "IndentationError": ["IndentationError: unexpected indent"],
    "as an integer": ["TypeError: 'float' object cannot be interpreted as an integer"],
    "truth value": [
        "ValueError: The truth value of an array with more than one element is ambiguous. "
        "Use a.any() or a.all()"
    ],
    "from scatter": ["ValueError: expecting 2 items, got 3"],
    "Killed, and nothing else": ["Killed"],
    "non-breaking space": ["SyntaxError: invalid non-printable character U+00A0"],
    "externally-managed": ["error: externally-managed-environment"],
    "not inside a pilab workspace": [
        "python: can't open file '/home/u17/code/serial_numpi.py': [Errno 2] No such file or "
        "directory",
        "/Users/u17/My Documents is not inside a pilab workspace. `cd` to yours, or make one with "
        "`pilab init DIR`.",
    ],
    "sudo: pilab": ["sudo: pilab: command not found"],
    "perf: command": ["bash: perf: command not found"],
    "No matching distribution": ["ERROR: No matching distribution found for mpich>=4.3"],
    "'profile' is not defined": [
        "NameError: name 'profile' is not defined",
        'Traceback (most recent call last):\n  File "/home/u17/pilab/work/a.py", line 1, in '
        "<module>\n    @profile\n     ^^^^^^^\nNameError: name 'profile' is not defined",
    ],
    "cannot import name 'profile'": [
        "ImportError: cannot import name 'profile' from 'line_profiler' "
        "(/usr/lib/python3/dist-packages/line_profiler/__init__.py)"
    ],
    "Could not find script": ["Could not find script 'work/nope.py'"],
    "Wrote profile results": ["Wrote profile results to 'my_darts.py.lprof'"],
    "%lprun": ["UsageError: Line magic function `%lprun` not found."],
    "Unable to allocate": [
        "numpy._core._exceptions._ArrayMemoryError: Unable to allocate 72.8 TiB for an array with "
        "shape (10000000000000,) and data type float64",
        "MemoryError",
    ],
    "cannot load MPI": ["RuntimeError: cannot load MPI library"],
    "not enough slots": ["There are not enough slots available in the system to satisfy the 16"],
    "run as root": ["mpirun has detected an attempt to run as root."],
    "execvp": [
        "[proxy:0@pi4] HYDU_create_process (/mpich-5.0.2/src/pm/hydra/lib/utils/launch.c:73): "
        "execvp error on file nope.py (No such file or directory)"
    ],
    "unrecognized argument": [
        "[mpiexec@pi4] match_arg (lib/utils/args.c:166): unrecognized argument oversubscribe",
        "[mpiexec@pi4] match_arg (lib/utils/args.c:166): unrecognized argument use-hwthread-cpus",
    ],
    "Invalid rank": [
        "internal_Send_c(234): Invalid rank has value 5 but must be nonnegative and less than 1",
        "mpi4py.MPI.Exception: MPI_ERR_RANK: invalid rank",
    ],
    "Message truncated": ["mpi4py.MPI.Exception: MPI_ERR_TRUNCATE: message truncated"],
    "BAD TERMINATION": [
        "=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES",
        "mpirun noticed that process rank 2 with PID 4172 on node pi7 exited on signal 9 (Killed).",
    ],
    "Could not resolve": ["ssh: Could not resolve hostname pi-17: Name or service not known"],
    "No route to host": ["ssh: connect to host pi3 port 22: No route to host"],
    "Connection refused": ["ssh: connect to host 10.0.0.13 port 2222: Connection refused"],
    "publickey": ["u17@pi3: Permission denied (publickey,password)."],
    "orted": [
        "bash: line 1: orted: command not found",
        "bash: line 1: /home/u17/pilab/.venv/bin/hydra_pmi_proxy: No such file or directory",
    ],
    "firewalls": [
        "[proxy:1@pi2] main (proxy/pmip.c:105): unable to connect to server pi-head at port 40213 "
        "(check for firewalls!)"
    ],
    "DOS line breaks": [r"sbatch: error: Batch script contains DOS line breaks (\r\n)"],
    "Requested node configuration": [
        "sbatch: error: Batch job submission failed: Requested node configuration is not available"
    ],
    "Invalid partition": [
        "sbatch: error: Batch job submission failed: Invalid partition name specified",
        "sbatch: error: invalid partition specified: gpu",
    ],
    "More processors": [
        "srun: error: Unable to create step for job 88: More processors requested than permitted"
    ],
    "TIME LIMIT": [
        "slurmstepd-pi7: error: *** JOB 4127 ON pi7 CANCELLED AT 2025-03-04T10:15:42 DUE TO TIME "
        "LIMIT ***"
    ],
    "task 0: Killed": ["srun: error: pi3: task 5: Killed"],
    "UnpicklingError": ["_pickle.UnpicklingError: invalid load key, '@'."],
    "chdir": [
        "slurmstepd: error: couldn't chdir to `/tmp/u17/pilab': No such file or directory: going "
        "to /tmp instead"
    ],
    "oom-kill": [
        "slurmstepd: error: Detected 1 oom-kill event(s) in StepId=31.batch.",
    ],
    "(Resources)": ["     57        pi   mpi_pi  u17 PD       0:00      3 (Resources)"],
    "elevated permissions": [
        "Permission Denied: Try running again with elevated permissions by going "
        "'sudo env \"PATH=$PATH\" !!'"
    ],
    "Undervoltage": ["[ 1423.551207] hwmon hwmon1: Undervoltage detected!"],
}
