import time

from pilab.checks import lookup, plain, same, seeded


def share(module, comm, tasks, folder=None):
    """Rank 0 returns the results, and a worker the tasks that it did.

    Given a folder, whoever gets the first task holds it until the last has been done, or for
    a second of its own CPU time, which lasts longer on a busy machine.
    """
    if comm.rank == 0:
        return lookup(module, "manage")(comm, list(tasks))
    done = []

    def do(task):
        done.append(task)
        if folder and task == tasks[-1]:
            (folder / "last").touch()
        if folder and task == tasks[0]:
            deadline = time.process_time() + 1
            while not (folder / "last").exists() and time.process_time() < deadline:
                pass
            time.sleep(0.1)
        return task * task

    lookup(module, "work")(comm, do)
    return done


def managed(learner, tasks, folder=None):
    slowly = ", the first slowly," if folder else ","
    called = f"manage(comm, {tasks}), with workers that square each task{slowly}"
    result = learner.probe_on_ranks(3, called, share, tasks, folder, seconds=8 if folder else 2)
    results, *done = plain(result.value)
    result.expect(isinstance(results, list), "a list of results", got=repr(results))
    return result, results, done


def expect_each_done_once(result, done, tasks):
    once = sorted(task for each in done for task in each) == sorted(tasks)
    result.expect(once, "each task done once", got=f"the workers did {done}")


def test_every_task_is_done_once_and_every_worker_stops(learner):
    for tasks in [[3, 0, 5, 2], [7], []]:
        result, results, done = managed(learner, tasks)
        expect_each_done_once(result, done, tasks)
        squares = [task * task for task in tasks]
        cause = ""
        if squares and results[1:] == squares[1:]:
            cause = "The result of task number 0 is lost, as when `if number:` takes 0 for None."
        elif len(results) < len(squares):
            cause = "Every task was done, but a result is lost. Which message carries the last one?"
        found = len(results) == len(squares) and all(square in results for square in squares)
        result.expect(found, str(squares), cause, str(results))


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


def test_other_tasks_work_with_any_number_of_workers(learner):
    def right_and_once(result, reference, tasks):
        results, *done = result.value
        expect_each_done_once(result, done, tasks)
        result.expect(same(results, reference[0]), str(reference[0]), got=str(results))

    def called(tasks):
        return f"manage(comm, {tasks}), with workers that square each task,"

    lists = seeded(lambda random, size: (random.choices(range(-1, 4), k=size),), count=18)
    for ranks in (2, 3, 4):
        learner.compare(share, lists, ranks=ranks, judge=right_and_once, called=called, seconds=2)
