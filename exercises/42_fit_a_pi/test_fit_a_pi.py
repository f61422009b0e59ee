from pathlib import Path

import numpy as np

from pilab.checks import as_typed, brief, lookup, peak_bytes, same, seeded, whole_numbers

LIMIT_MB = 20
WEEK_FRAMES = 56_000
LONGEST_MEASURED = 1001  # frames: even a film that is cut into 1,000 blocks then has a larger block
MANY_FRAMES = 132_000  # over 2**17, so that no float32 can hold a mean of 201 + 1 / MANY_FRAMES


def film_of(*frames):
    return np.array(frames, dtype=np.uint8).reshape(len(frames), 1, -1)


def counts_in(module, film):
    Path("film.npy").unlink(missing_ok=True)  # an earlier film may still be mapped
    np.save("film.npy", film)
    return np.array(lookup(module, "moving_pixels")("film.npy"))


def call(film):
    return f'np.save("film.npy", {as_typed(film)}); moving_pixels("film.npy")'


def test_bright_and_dark_pixels_are_counted(learner):
    film = film_of([200, 100, 40], [200, 100, 40], [200, 101, 40], [200, 99, 0], [200, 200, 40])
    counts = learner.probe(call(film), counts_in, film)
    cause = "A pixel that is darker than the background has moved too."
    counts.rule_out([0, 0, 0, 0, 1], "[0, 0, 0, 1, 1]", cause)
    cause = "The sum of the frames overflows: a uint8 holds only 0 to 255."
    overflowed = film.sum(axis=0, dtype=np.uint8) / len(film)
    counts.rule_out((abs(film - overflowed) > 30).sum(axis=(1, 2)), "[0, 0, 0, 1, 1]", cause)
    counts.expect_equal([0, 0, 0, 1, 1])


def some_film(random, size):
    """Pixels that often lie exactly at the threshold, or a fraction beyond it."""
    shape = size + 1, random.randint(1, 2), random.randint(1, 3)
    pixels = random.choices([0, 1, 60, 61, 90, 195, 255], k=int(np.prod(shape)))
    return (np.array(pixels, dtype=np.uint8).reshape(shape),)


def has_the_same_counts(counts, right, film):
    if same(counts.value, right):
        return

    def beyond(background, limit=30):
        return (np.abs(film - background) > limit).sum(axis=(1, 2))

    mean, given = film.mean(axis=0), np.asarray(counts.value)
    overflowed = [film.sum(axis=0, dtype=small) / len(film) for small in ("u1", "i2", "u2")]
    mistakes = {
        "A pixel that differs by exactly 30 is counted.": [beyond(mean, 30 - 1e-9)],
        "The background is rounded to whole numbers.": [beyond(mean // 1), beyond(mean.round())],
        "The sum of the frames overflows its dtype.": [beyond(each) for each in overflowed],
    }
    causes = [
        cause for cause, wrong in mistakes.items() if any(same(given, each) for each in wrong)
    ]
    if not causes and given.shape == (len(film),) and given.dtype.kind in "iuf":
        is_near = (beyond(mean, 30.001) <= given) & (given <= beyond(mean, 29.999))
        if is_near.all():
            causes.append(
                "Pixels that differ by just 30 are misjudged, so the background is slightly wrong. "
                "Every division rounds, and a small dtype rounds more."
            )
    counts.expect_equal(right, " Or: ".join(causes))


def test_many_other_films(learner):
    # 1 / 49 is not exact in binary, so 4900 * (1 / 49) is just under 100.
    exact_mean = film_of([70], [130], *[[100]] * 47)
    films = [*seeded(some_film, count=100, largest=4), (exact_mean,)]
    learner.compare(counts_in, films, called=call, judge=has_the_same_counts)


def noisy_film(*shape):
    """It brightens towards the end, so that no part of the film has the mean of the whole."""
    noise = np.random.default_rng(42).integers(100, 200, shape)
    return (noise + np.linspace(0, 55, shape[0])[:, None, None]).astype(np.uint8)


def counts_in_noise(module, *shape):
    return counts_in(module, noisy_film(*shape))


def test_the_background_is_the_mean_of_the_whole_film(learner):
    learner.compare(
        counts_in_noise,
        [(1009, 4, 5), (3, 240, 320)],
        called=lambda *shape: f"moving_pixels(path), on a noisy film of the shape {shape}",
        judge=lambda counts, right, *shape: has_the_same_counts(counts, right, noisy_film(*shape)),
    )


def film_with_a_whole_mean(random, size):
    """Two frames differ from the mean by exactly 30, so any rounding on the way counts one."""
    mean, gaps = random.randint(60, 195), [30, *whole_numbers(random, size, 0, 60)]
    frames = [[mean + sign * gap] for gap in gaps for sign in (1, -1)]
    random.shuffle(frames)
    return (film_of(*frames),)


def test_the_background_is_exact(learner):
    films = seeded(film_with_a_whole_mean, count=60)
    learner.compare(counts_in, films, called=call, judge=has_the_same_counts)


def counts_in_a_flash(module):
    return counts_in(module, np.multiply.outer([0, 255], np.ones((240, 320))).astype(np.uint8))


def test_every_pixel_of_a_frame_may_move(learner):
    called = "moving_pixels(path), on a black frame and a white one, of 240 by 320 pixels"
    counts = learner.probe(called, counts_in_a_flash)
    counts.rule_out([76_800 - 2**16] * 2, "[76800, 76800]", "A count does not fit in 16 bits.")
    counts.expect_equal([76_800] * 2)


def film_afterwards(module, film):
    counts_in(module, film)
    return np.load("film.npy")


def test_the_film_is_left_as_it_was(learner):
    film = film_of([10, 200], [90, 20])
    after = learner.probe(f'{call(film)}; np.load("film.npy")', film_afterwards, film)
    after.expect_equal(film, 'The file was written to. Map it with mmap_mode="r".')


def peak_memory(module, frames):
    """On a black film, which takes no room on most disks."""
    np.lib.format.open_memmap(f"{frames}.npy", "w+", np.uint8, (frames, 240, 320))
    peak = peak_bytes(lambda: lookup(module, "moving_pixels")(f"{frames}.npy"))
    Path(f"{frames}.npy").unlink(missing_ok=True)  # The folder may be held in a Pi's memory.
    return peak


def test_a_long_film_would_fit(learner):
    """Short films come first, so that a hungry answer is stopped before it fills a real Pi."""
    called = "moving_pixels on {} frames of 240 by 320"
    for sizes in [(20, 80), (300, LONGEST_MEASURED)]:
        memory = learner.at_two_sizes(called, peak_memory, sizes, seconds=20)
        cause = "Too many frames are held at once. One frame of float64 takes 0.6 MB."
        memory.expect_under(LIMIT_MB * 1e6, cause)
    cause = "The memory grows with the film. Use blocks of one size, and keep only their counts."
    memory.expect_under(LIMIT_MB * 1e6, cause, at=WEEK_FRAMES)


def frames_that_moved(module):
    """One mean is just above 201, and the other just below, so any rounding loses a frame."""
    film = np.full((MANY_FRAMES, 1, 2), 201, dtype=np.uint8)
    film[:4] = film_of([171, 201], [232, 201], [201, 231], [201, 170])
    return np.flatnonzero(counts_in(module, film))


def test_a_very_long_film_is_counted_exactly(learner):
    called = f"moving_pixels(path), on a film of the shape ({MANY_FRAMES}, 1, 2), "
    called += "in which two pixels differ from the background by very slightly more than 30"
    moved = learner.probe(called, frames_that_moved, seconds=60)
    moved.expect(
        same(moved.value, [0, 1, 2, 3]),
        "movement in the frames [0, 1, 2, 3]",
        "The sum or the background has too few digits for so many frames. float32 has about 7.",
        f"movement in the frames {brief(moved.value.tolist())}",
    )
