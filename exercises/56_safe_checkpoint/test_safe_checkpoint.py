import errno
import os
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

import numpy as np

from pilab.checks import LAYOUTS, View, as_typed, brief, fresh_copy, plain, real_numbers, seeded

OLD, NEW = (np.full((2, 2), 20.1), 10), (np.full((2, 2), 30.1), 20)
LATER = np.full((1, 1), 40.1), 30  # smaller, so that it cannot cover what a killed save left
SAVE_OLD, SAVE_NEW, SAVE_LATER = (
    f"save(path, {as_typed(plate)}, {step})" for plate, step in (OLD, NEW, LATER)
)


def files_in(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@contextmanager
def disk_of_its_own(files):
    """A folder with those files, into which nothing can be renamed from outside."""

    def within(rename):
        def renamed(source, target, **options):
            if not Path(source).resolve().is_relative_to(folder):
                raise OSError(errno.EXDEV, "cannot rename a file from one disk to another")
            return rename(source, target, **options)

        return renamed

    with (
        tempfile.TemporaryDirectory() as name,
        mock.patch.multiple(os, rename=within(os.rename), replace=within(os.replace)),
    ):
        folder = Path(name).resolve()
        for file, content in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content)
        yield folder, str(folder / "plate.ckpt")


def saved_then_loaded(module, pairs):
    with disk_of_its_own({}) as (_, path):
        for pair in pairs:
            module.save(path, *pair)
        return plain(fresh_copy(module).load(path))


def some_saves(random, size):
    def pair():
        shape = random.choice([(1, 1), (3,), (1, 2), (2, 1), (2, 3)])
        plate = np.reshape(real_numbers(random, np.prod(shape), -50, 100), shape)
        return View(plate, random.choice(LAYOUTS)), random.choice([0, 9, 10, 2**53 + 1])

    return ([pair() for _ in range(size)],)


def test_load_gives_what_was_last_saved(learner):
    def called(pairs):
        saves = [f"save(path, {as_typed(plate)}, {step}); " for plate, step in pairs]
        return "".join(saves) + "load(path), starting with an empty folder"

    learner.compare(
        saved_then_loaded, seeded(some_saves, 24, largest=3), called=called, tolerance=0
    )


def shape_and_type_loaded(module, plate):
    with disk_of_its_own({}) as (_, path):
        module.save(path, plate, 1)
        loaded = np.asarray(fresh_copy(module).load(path)[0])
        return f"the shape {loaded.shape} and the dtype {loaded.dtype}"


def test_the_shape_and_the_dtype_are_kept(learner):
    kinds = [((0, 3), "float64"), ((2, 1, 2), "float32"), ((2,), "int64"), ((), "float64")]
    for shape, dtype in kinds:
        called = f"save(path, np.ones({shape}, {dtype!r}), 1); load(path)"
        loaded = learner.probe(called, shape_and_type_loaded, np.ones(shape, dtype))
        expected = f"the shape {shape} and the dtype {dtype}"
        loaded.expect(loaded.value == expected, expected, got=loaded.value)


def loaded_from_this_folder(module):
    with disk_of_its_own({}) as (folder, _), chdir(folder):
        module.save("plate.ckpt", *OLD)
        return plain(module.load("plate.ckpt"))


def test_a_path_may_name_no_folder(learner):
    called = f"path = 'plate.ckpt'; {SAVE_OLD}; load(path)"
    learner.probe(called, loaded_from_this_folder).expect_equal(OLD)


def loaded_from_three_paths(module):
    with disk_of_its_own({}) as (folder, _):
        first, second, unused = (str(folder / f"plate.{ending}") for ending in "abc")
        module.save(first, *OLD)
        module.save(second, *NEW)
        return plain([module.load(path) for path in (first, second, unused)])


def test_each_path_has_its_own_checkpoint(learner):
    called = "save to plate.a and to plate.b, then load from plate.a, plate.b and plate.c"
    loaded = learner.probe(called, loaded_from_three_paths)
    steps = [pair and pair[1] for pair in loaded.value]
    cause = "The paths share one file. Add to the path, and do not replace its ending."
    loaded.expect(steps != [NEW[1]] * 3, "the steps [10, 20, None]", cause, f"the steps {steps}")
    loaded.expect_equal([OLD, NEW, None])


def left_by_a_kill(module, earlier):
    """Each state of the folder during a save, with the line of the answer that was running."""
    states, line = [], 0

    def look(frame, event, _):
        nonlocal line
        if frame.f_code.co_filename == module.__file__:
            line = frame.f_lineno
        if event == "c_return" and (files := files_in(folder)) not in [seen for seen, _ in states]:
            states.append((files, line))

    with disk_of_its_own({}) as (folder, path):
        if earlier:
            module.save(path, *OLD)
        sys.setprofile(look)
        try:
            module.save(path, *NEW)
        finally:
            sys.setprofile(None)
    return states


def after_each_kill(module, earlier, save_again):
    outcomes = []
    for files, line in left_by_a_kill(module, earlier):
        with disk_of_its_own(files) as (_, path):
            restarted = fresh_copy(module)
            try:
                if save_again:
                    restarted.save(path, *LATER)
                outcome = plain(restarted.load(path))
            except Exception as error:
                outcome = f"{type(error).__name__}: {error}".replace(path, "plate.ckpt")
        outcomes.append((outcome, line, {str(name): len(data) for name, data in files.items()}))
    return outcomes


def expect_after_each_kill(learner, earlier, save_again, allowed):
    called = f"{SAVE_OLD}; " if earlier else ""
    called += f"{SAVE_NEW}, killed part-way; "
    called += f"{SAVE_LATER}; load(path)" if save_again else "load(path)"
    result = learner.probe(called, after_each_kill, earlier, save_again, seconds=10)
    whole = max((sizes.get("plate.ckpt", 0) for *_, sizes in result.value), default=0)
    for outcome, line, sizes in result.value:
        got = f"{outcome if isinstance(outcome, str) else brief(outcome)}\n"
        got += f"after a kill at line {line}, which left these files, with their bytes: {sizes}"
        cause = "There is a moment with no checkpoint at all." if outcome is None else ""
        if save_again:
            cause = "What the killed save left behind disturbs the next save."
        elif isinstance(outcome, str) and sizes.get("plate.ckpt", whole) < whole:
            cause = "A file has the checkpoint's name before it is all written and closed."
        if outcome in plain([(OLD[0], NEW[1]), (NEW[0], OLD[1])]):
            cause = "The plate is from one save and the step from another. Keep both in one file."
        result.expect(outcome in plain(allowed), " or ".join(map(brief, allowed)), cause, got)


def test_a_kill_leaves_the_old_checkpoint_or_the_new(learner):
    expect_after_each_kill(learner, True, False, [OLD, NEW])


def test_a_kill_in_the_first_save_leaves_none_or_the_new(learner):
    expect_after_each_kill(learner, False, False, [None, NEW])


def test_the_next_save_works(learner):
    for earlier in (True, False):
        expect_after_each_kill(learner, earlier, True, [LATER])


def saved_side_by_side(module):
    """What both paths hold, if another job saves to plate.b each time that this one writes."""
    other_job, seen = fresh_copy(module), {}

    def let_the_other_save(frame, event, _):
        nonlocal seen
        if event == "c_return" and files_in(folder) != seen:
            with mock.patch("os.getpid", return_value=os.getpid() + 1):
                other_job.save(second, *NEW)
            seen = files_in(folder)

    with disk_of_its_own({}) as (folder, _):
        first, second = str(folder / "plate.a"), str(folder / "plate.b")
        try:
            sys.setprofile(let_the_other_save)
            try:
                module.save(first, *OLD)
            finally:
                sys.setprofile(None)
            return plain([module.load(first), module.load(second)])
        except Exception as error:
            return f"{type(error).__name__}: {error}".replace(f"{folder}/", "")


def test_two_jobs_may_save_at_the_same_time(learner):
    called = "save to plate.a, while another job saves to plate.b; then load from both"
    loaded = learner.probe(called, saved_side_by_side, seconds=10)
    cause = "The saves disturb each other. Make the temporary file's name from the whole path."
    got = loaded.value if isinstance(loaded.value, str) else None
    loaded.expect(loaded.value == plain([OLD, NEW]), brief([OLD, NEW]), cause, got)
