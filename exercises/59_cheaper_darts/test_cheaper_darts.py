import numpy as np

from pilab.checks import INEXACT_RUN, INEXACT_SHARE, counted, lookup


def watched(module, seed, samples):
    """The hits, the numbers drawn from the generator, and the names of what was done to them."""
    drawn, done = [], set()

    def bare(values):
        return tuple(np.asarray(each) if isinstance(each, Numbers) else each for each in values)

    class Numbers(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            is_root = ufunc is np.power and np.array_equal(bare(inputs)[1], 0.5)
            done.add("sqrt" if is_root else ufunc.__name__)
            if "out" in options:
                options["out"] = bare(options["out"])
            result = getattr(ufunc, method)(*bare(inputs), **options)
            return result.view(Numbers) if isinstance(result, np.ndarray) else result

        def __array_function__(self, function, types, arguments, options):
            if function is not np.where or len(arguments) == 1:  # with three, it only chooses
                done.add(function.__name__)
            return super().__array_function__(function, types, arguments, options)

        def __getitem__(self, index):
            item = super().__getitem__(index)
            if not isinstance(item, np.ndarray):
                done.add("one at a time")
            elif isinstance(index, np.ndarray) and index.dtype == bool:
                done.add("compress")
            return item

        def astype(self, *arguments, **options):
            done.add(f"astype of {self.dtype}")
            return super().astype(*arguments, **options)

        def nonzero(self):
            done.add("nonzero")
            return super().nonzero()

    def noted(numbers):
        drawn.append(np.array(numbers))
        return numbers.view(Numbers) if isinstance(numbers, np.ndarray) else numbers

    class Generator(np.random.Generator):
        def random(self, *arguments, **options):
            return noted(super().random(*arguments, **options))

        def uniform(self, *arguments, **options):
            return noted(super().uniform(*arguments, **options))

    hits = lookup(module, "count_hits")(Generator(np.random.PCG64(seed)), samples)
    return hits.item() if isinstance(hits, Numbers) and hits.size == 1 else hits, drawn, done


def throw(learner, seed=1, samples=200):
    called = f"count_hits(np.random.default_rng({seed}), {samples})"
    result = learner.probe(called, watched, seed, samples)
    return result, *result.value


def test_the_function_runs_without_an_error(learner):
    """An error may come from any step, so it is not shown under the first."""
    throw(learner)


def test_step_1_the_darts_come_from_the_generator(learner):
    result, _, drawn, _ = throw(learner)
    count = sum(numbers.size for numbers in drawn)
    causes = {
        0: "Step 1 is not done yet: nothing calls the `generator` that the function is given.",
        200: "Only one of x and y comes from the generator. Each needs numbers of its own.",
    }
    expected = "400 numbers taken from the generator: an x and a y for each dart"
    result.expect(count == 400, expected, causes.get(count, ""), counted(count, "number"))


def test_the_count_is_right(learner):
    for seed, samples in [*enumerate([200, 1, 1, 2, 3, 10, 10, 57, 999, 1000]), INEXACT_RUN]:
        result, hits, drawn, _ = throw(learner, seed, samples)
        numbers = np.concatenate([each.ravel() for each in drawn] or [[]])
        expected, got = counted(2 * samples, "random number"), counted(numbers.size, "number")
        result.expect(numbers.size == 2 * samples, expected, got=got)
        # All of x and then all of y, or x and y by turns: either is right.
        pairings = [numbers.reshape(2, -1), numbers.reshape(-1, 2).T]
        right = [int(np.count_nonzero(x * x + y * y <= 1)) for x, y in pairings]
        cause = "Nothing came back: is a `return` missing?" if hits is None else ""
        if samples > 50 and np.array_equal(hits, samples):
            cause = "Every dart was counted. len() of a mask counts False as well as True."
        if (seed, samples) == INEXACT_RUN:
            cause = INEXACT_SHARE
        is_right = np.ndim(hits) == 0 and hits in right
        result.expect(is_right, counted(right[0], "hit"), cause, str(hits))


def test_numpy_does_the_looping(learner):
    result, _, drawn, done = throw(learner)
    cause = "A Python loop, or Python's own sum, is far slower than NumPy on a whole array."
    whole = len(drawn) <= 20 and "one at a time" not in done
    result.expect(whole, "work on whole arrays", cause, "darts handled one at a time")


def test_step_2_the_generator_makes_float32_itself(learner):
    result, _, drawn, done = throw(learner)
    kinds = sorted({str(numbers.dtype) for numbers in drawn})
    cause = "Step 1 is done. For step 2, give each call of generator.random a dtype."
    got = f"{' and '.join(kinds)} from the generator"
    result.expect(kinds == ["float32"], "only float32 from the generator", cause, got)
    cause = "The numbers are float32 already, so .astype only makes a copy. Remove it."
    result.expect("astype of float32" not in done, "no .astype", cause, "a call of .astype")


def test_step_3_no_square_root_is_taken(learner):
    result, _, _, done = throw(learner)
    cause = "Steps 1 and 2 are done. For step 3: can a square root turn a hit into a miss?"
    roots = done & {"sqrt", "hypot", "norm"}
    result.expect(not roots, "no square roots", cause, "a square root for each dart")


def test_step_3_the_hits_are_counted_and_not_listed(learner):
    result, _, _, done = throw(learner)
    cause = "One change is left. You need how many darts hit, not which: count the mask."
    lists = done & {"where", "nonzero", "flatnonzero", "argwhere", "compress", "extract"}
    result.expect(not lists, "only a count", cause, "an array that lists every hit")
