from numbers import Real

REMEDIES = ["wait", "resubmit", "time", "memory", "nodes", "program", "activate", "folder"]


def judge(learner, job, right, otherwise, **why_not):
    answer = learner.value(f"JOB_{job}")
    chosen = str(answer.value).strip().lower()
    answer.expect(chosen in REMEDIES, f"one of {', '.join(REMEDIES)}", "Give one word, in quotes.")
    answer.expect(chosen == right, f"a remedy that cures job {job}", why_not.get(chosen, otherwise))


def test_job_A(learner):
    judge(
        learner,
        "A",
        "program",
        "A bare `Killed` comes from the node, not from Slurm. What did the node run out of?",
        memory="Memory is the trouble, but --mem=0 already asks for all that a node has.",
        nodes="A serial program is one process, and a process lives on one node.",
        time="When time runs out, Slurm says TIME LIMIT.",
    )


def test_job_B(learner):
    judge(
        learner,
        "B",
        "time",
        "Slurm stopped this job on purpose, and its message says why.",
        nodes="The job already has every core of the cluster.",
        resubmit="The same work under the same limit would end in the same way.",
    )


def test_job_C(learner):
    judge(
        learner,
        "C",
        "wait",
        "Look at the ST column. Has anything gone wrong with this job?",
        resubmit="A second copy would join the queue behind the first.",
        nodes="Resources means that what it asks for is in use, not that it asked for too little.",
        memory="Resources means that what it asks for is in use, not that it asked for too little.",
        folder="Slurm makes the output file only when a job starts. Has this one started?",
    )


def test_job_D(learner):
    judge(
        learner,
        "D",
        "activate",
        "The script is the same as yesterday. What is different about a shell that is new?",
        folder="You were in the workspace, and what is missing is python itself, not a .py file.",
    )


def test_job_E(learner):
    judge(
        learner,
        "E",
        "folder",
        "Read the StdOut path slowly. Could Slurm make that file?",
        activate="A missing python would leave a message in the output file. There is no file.",
        wait="FAILED is final: the job has left the queue.",
    )


def test_job_F(learner):
    judge(
        learner,
        "F",
        "resubmit",
        "Was the fault in the job at all? And can the cluster still give it what it asks for?",
        nodes="Only two nodes are up, so a job that asks for three would wait for the repair.",
        wait="This job says --no-requeue, so Slurm will not start it again by itself.",
    )


def test_job_B_gets_enough_time_but_not_too_much(learner):
    answer = learner.value("MINUTES_FOR_B")
    limit, expected = answer.value, "what job B needs, with something to spare"
    answer.expect(isinstance(limit, Real), expected, "Give a number of minutes, with no quotes.")
    answer.expect(limit >= 5, expected, "Too short. A hundred times the darts takes how long?")
    answer.expect(limit > 5, expected, "That is just what it needs. One slow moment would lose it.")
    answer.expect(limit < 300, expected, "That looks like seconds. Give minutes.")
    answer.expect(limit <= 15, expected, "Over three times its need: it will queue for longer.")
