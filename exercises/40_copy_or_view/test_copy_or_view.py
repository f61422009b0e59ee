import numpy as np

from pilab.checks import as_call, as_typed, lookup, peak_bytes, real_numbers, seeded

SAMPLES = 250_000
RECORDING_BYTES = 8 * SAMPLES


def clips_of(module, recordings):
    return lookup(module, "loudest_clips")(lambda night: recordings[night].copy(), len(recordings))


def some_nights(random, size):
    lengths = [random.choice([1, 3, 5, 101, 250]) for _ in range(size)]
    return ([np.array(real_numbers(random, n, -40, 40)) for n in lengths],)


def test_the_clips_are_the_same_as_before(learner):
    learner.compare(
        clips_of,
        seeded(some_nights, count=60, largest=3),
        called=lambda nights: f"loudest_clips(lambda n: {as_typed(nights)}[n], {len(nights)})",
    )


def peak_memory(module, nights):
    def load(night):
        return np.arange(SAMPLES, 0, -1, dtype=np.float64)

    return peak_bytes(lambda: lookup(module, "loudest_clips")(load, nights))


def test_old_recordings_are_freed(learner):
    called = "loudest_clips on {} recordings of 2 MB each"
    memory = learner.at_two_sizes(called, peak_memory, (4, 12))
    cause = "More than its clip is kept from each night. A view keeps its whole array in memory."
    memory.expect_per_item_under(RECORDING_BYTES / 100, "night", cause)
    memory.expect_under(3.5 * RECORDING_BYTES, "Over three recordings are in memory at one time.")


def some_part(random, size):
    start = random.randint(0, size)
    recording = np.array(real_numbers(random, size + 1, -40, 40))
    return recording, start, random.randint(start + 1, size + 2)


def test_the_part_is_centred_as_before(learner):
    learner.compare("centred", seeded(some_part, count=60))


def recording_afterwards(module, recording, start, stop):
    lookup(module, "centred")(recording, start, stop)
    return recording


def test_the_recording_is_not_damaged(learner):
    given = np.array([1.0, 2.0, 6.0, 9.0]), 1, 3
    called = f"{as_call('centred', *given)}, then a look at the recording"
    after = learner.probe(called, recording_afterwards, *given)
    after.expect_equal(given[0], "A slice is a view, so writing into it writes into the recording.")
    cause = "Changing the samples and changing them back leaves rounding errors."
    learner.compare(
        recording_afterwards,
        seeded(some_part, count=30),
        called=lambda *case: f"{as_call('centred', *case)}, then a look at the recording",
        judge=lambda after, right, *_: after.expect_equal(right, cause, tolerance=0),
    )


def share_copied(module):
    recording = np.ones(SAMPLES)
    return peak_bytes(lambda: lookup(module, "centred")(recording, 100, 200)) / RECORDING_BYTES


def test_only_the_part_is_copied(learner):
    share = learner.probe("centred(np.ones(250_000), 100, 200), measuring its memory", share_copied)
    share.expect(
        share.value < 0.1,
        "memory for about 100 samples",
        "Far more than the part is copied. Take the slice first, and work on that.",
        f"new memory for {share.value * SAMPLES:,.0f} samples",
    )
