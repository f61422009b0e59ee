import time


def share(module, comm, tasks, folder=None):
    """Rank 0 returns the results, and a worker the tasks that it did.

    Given a folder, whoever gets the first task holds it until the last has been done, or for 3 s.
    """
    if comm.rank == 0:
        return module.manage(comm, list(tasks))
    done = []

    def do(task):
        done.append(task)
        if folder and task == tasks[-1]:
            (folder / "last").touch()
        if folder and task == tasks[0]:
            deadline = time.monotonic() + 3
            while not (folder / "last").exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            time.sleep(0.1)
        return task * task

    module.work(comm, do)
    return done


def managed(learner, tasks, folder=None):
    called = f"manage(comm, {tasks}) to square each" + (", the first slowly," if folder else "")
    result = learner.probe_on_ranks(3, called, share, tasks, folder, seconds=8)
    results, *done = result.value
    result.expect(isinstance(results, list), "a list", "Return the results.", repr(results))
    return result, results, done


def test_every_task_is_done_once_and_every_worker_stops(learner):
    for tasks in [[3, 0, 5, 2, 5], [7], []]:
        result, results, done = managed(learner, tasks)
        squares = [task * task for task in tasks]
        cause = "A result is lost or made up. Which message carries a worker's last one?"
        if squares and list(results) == [None, *squares[1:]]:
            cause = "Task 0's result is lost. `if number:` is false for 0, as well as for None."
        same = sorted(results, key=repr) == sorted(squares, key=repr)
        result.expect(same, str(squares), cause, str(results))
        cause = "A task is handed out twice, or not at all."
        once = sorted(done[0] + done[1]) == sorted(tasks)
        result.expect(once, "each task done once", cause, f"the workers did {done}")


def test_a_free_worker_never_waits_for_a_slow_one(learner, tmp_path):
    result, _, done = managed(learner, [9, 4, 7, 1, 8, 2], tmp_path)
    result.expect(
        [9] in done,
        "one worker busy with 9 while the other does all the rest",
        "The manager waits for one particular worker, while another is asking for work.",
        f"the workers did {done[0]} and {done[1]}",
    )


def test_results_are_in_the_order_of_the_tasks(learner, tmp_path):
    result, results, _ = managed(learner, [9, 4, 7, 1], tmp_path)
    cause = "Tasks do not finish in the order in which they start. Whose result is each one?"
    result.expect(results == [81, 16, 49, 1], "[81, 16, 49, 1]", cause, str(results))
