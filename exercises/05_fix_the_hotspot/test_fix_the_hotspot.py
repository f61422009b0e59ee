import math
import random

from pilab.checks import Profile, either_side, lookup, percent, seeded, speed_up, steady_lines

BAR = 4


def patch_of(bearing, height):
    """The name of the small patch of sky that lies in this direction."""
    bearing, height = math.radians(bearing), math.radians(height)
    bent = height - 0.00028 / math.tan(height + 0.0022 / (height + 0.077))
    east = math.cos(bent) * math.sin(bearing) / (1 + math.sin(bent))
    north = math.cos(bent) * math.cos(bearing) / (1 + math.sin(bent))
    return f"{round(90 * east):+03}{round(90 * north):+03}"


def original(flashes):
    """Each patch that had a flash, once only, in the order of their first flashes."""
    patches = []
    for bearing, height in flashes:
        patch = patch_of(bearing, height)
        if patch not in patches:
            patches.append(patch)
    return patches


def night(count):
    rng = random.Random(count)
    return [(rng.uniform(0, 360), rng.uniform(5, 90)) for _ in range(count)]


def visit(module, count):
    return lookup(module, "patches_to_visit")(night(count))


def race(module):
    flashes = night(5000)
    return speed_up(lambda: original(flashes), lambda: module.patches_to_visit(flashes), rounds=3)


def profile_a_night(module):
    flashes = night(5000)
    return steady_lines(module, lambda: module.patches_to_visit(flashes), runs=1)


def test_each_patch_is_listed_once_in_the_order_first_seen(learner):
    flashes = [(200, 30), (10, 60), (200, 30), (90, 45), (300, 10), (10, 60), (150, 80), (45, 20)]
    flashes += [(250, 50), (120, 15), (330, 70), (170, 40)]
    right = original(flashes)
    patches = learner.call("patches_to_visit", flashes)
    expected = f"a list of {len(right)} patches that starts {right[0]}, {right[1]}, {right[2]}"
    cause = "A set has no order, and the telescope needs one. Return a list."
    patches.expect(not isinstance(patches.value, set), expected, cause)
    patches.expect(isinstance(patches.value, list), expected)
    found = patches.value
    patches.expect(len(set(found)) == len(found), expected, "A patch is listed twice.")
    if set(found) == set(right):
        cause = "The order has changed. Each patch must keep the place of its first flash."
        patches.expect_equal(right, f"{cause} A set or a sort loses that.")
    patches.expect_equal(right)


def a_few_flashes(random, size):
    """Some come from one place, and some from places so close that they share a patch."""
    places = [(random.randrange(360), random.randrange(5, 90)) for _ in range(size // 2 + 1)]
    flashes = random.choices(places, k=size)
    return ([(bearing + random.choice([0, 0, 0.01, 0.4]), height) for bearing, height in flashes],)


def across_a_border(random, size):
    """Two flashes from almost one place, on the two sides of a border between patches."""
    bearing, height = random.randrange(350), random.randrange(5, 60)

    def place(step):
        return (bearing + step, height) if size % 2 else (bearing, height + step)

    sides = either_side(lambda step: patch_of(*place(step)) == patch_of(*place(0)), 0, 9, 1e-7)
    return ([place(round(step, 8)) for step in sides],)


def test_every_night_gets_the_same_list_as_before(learner):
    learner.compare("patches_to_visit", seeded(a_few_flashes))
    patches = learner.probe("patches_to_visit on 2,000 flashes", visit, 2000)
    patches.expect_equal(original(night(2000)))
    cause = "These flashes are very near a border between patches. Rounding cannot see that."
    learner.compare(
        "patches_to_visit",
        seeded(across_a_border, count=10),
        judge=lambda patches, right, _: patches.expect_equal(right, cause),
    )


def test_it_is_at_least_four_times_as_fast(learner):
    gain = learner.probe("patches_to_visit on 5,000 flashes, against the original", race, seconds=8)
    if gain.value >= BAR:
        return
    profile = Profile(learner.probe("a profile of patches_to_visit", profile_a_night).value)
    share = profile.share(profile.hotspot)
    if share > 0.5:
        cause = (
            f"One line still takes {percent(share)} of the time, and no change to the others can "
            "save enough time. Find it with kernprof. Does its work grow with more flashes?"
        )
    else:
        cause = ""
    gain.fail(f"a speed-up of {BAR} or more", cause, f"a speed-up of {gain.value:.1f}")
