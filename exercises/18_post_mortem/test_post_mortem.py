from numbers import Real

from pilab.checks import lookup

REMEDIES = ["wait", "resubmit", "time", "memory", "nodes", "program", "activate", "folder"]
IN_USE = "Resources means that what it asks for is in use, not that it asked for too little."
ONE_PROCESS = "A serial program is one process, and a process lives on one node."
WHERE_TO_LOOK = {
    "A": "A bare `Killed` comes from the node, not from Slurm. What did the node run out of?",
    "B": "Slurm stopped this job on purpose, and its message says why.",
    "C": "Look at the ST column. Has anything gone wrong with this job?",
    "D": "The script is the same as yesterday. What is different about a shell that is new?",
    "E": "Read the StdOut path slowly. Could Slurm make that file?",
    "F": "Was the fault in the job at all? And can the cluster still give it what it asks for?",
    "G": "Compare what the job asked for with what a node has.",
}
WHY_NOT = {
    ("A", "memory"): "Memory is the problem, but --mem=0 already asks for all that a node has.",
    ("A", "nodes"): ONE_PROCESS,
    ("A", "time"): "When time runs out, Slurm says TIME LIMIT.",
    ("B", "nodes"): "The job already has every core of the cluster.",
    ("B", "resubmit"): "The same work under the same limit would end in the same way.",
    ("C", "resubmit"): "A second copy would join the queue behind the first.",
    ("C", "nodes"): IN_USE,
    ("C", "memory"): IN_USE,
    ("C", "folder"): "Slurm makes the output file only when a job starts. Has this one started?",
    ("D", "folder"): "You were in the workspace, and what is missing is python itself.",
    ("E", "activate"): "A missing python would leave a message in the output file. There is none.",
    ("E", "wait"): "FAILED is final: the job has left the queue.",
    ("F", "nodes"): "Only two nodes are up, so a job that asks for three waits for the repair.",
    ("F", "wait"): "This job says --no-requeue, so Slurm will not start it again by itself.",
    ("G", "program"): "It works in small blocks already. Python and NumPy alone take about 35 MB.",
    ("G", "nodes"): ONE_PROCESS,
}


def expect_a_cure(learner, job):
    name = f"JOB_{job}"
    answer = learner.value(name)
    chosen = str(answer.value).strip().lower()
    answer.expect(chosen in REMEDIES, f"one of these words, in quotes: {', '.join(REMEDIES)}")
    cause = WHY_NOT.get((job, chosen), WHERE_TO_LOOK[job])

    def judge(answer, right, _):
        answer.expect(chosen == right, f"a remedy that fixes job {job}", cause)

    learner.compare(lookup, [(name,)], judge=judge, called=str)


def test_each_job_gets_the_remedy_that_fixes_it(learner):
    for job in "ABCDEF":
        expect_a_cure(learner, job)
    # An answer written for release 0.1.0, which had six jobs, stays right.
    if learner.probe("JOB_G", hasattr, "JOB_G").value:
        expect_a_cure(learner, "G")


def test_job_B_gets_enough_time_but_not_too_much(learner):
    answer = learner.value("MINUTES_FOR_B")
    limit, expected = answer.value, "what job B needs, with a margin"
    answer.expect(isinstance(limit, Real), expected, "Give a number of minutes, with no quotes.")
    answer.expect(limit >= 5, expected, "Too short. A hundred times the darts takes how long?")
    answer.expect(
        limit > 5, expected, "That is just what it needs. Any small delay would stop the job."
    )
    answer.expect(not 300 <= limit <= 900, expected, "That looks like seconds. Give minutes.")
    answer.expect(limit <= 15, expected, "That is over 3 times its need, so it may wait longer.")
