from pilab.checks import lookup, strictly, within_the_rules


def pass_round(module, comm, parcels):
    return lookup(module, "pass_on")(comm, parcels[comm.rank])


def pass_megabytes(module, comm):
    arrived = lookup(module, "pass_on")(comm, "ABC"[comm.rank] * 2_000_000)
    return f"{len(arrived)} of {arrived[:1]}" if isinstance(arrived, str) else arrived


def called(parcels):
    return f"pass_on(comm, {parcels}[comm.rank])"


def test_each_rank_gets_the_parcel_of_the_rank_before(learner):
    parcels = ["A", "B", "C"]
    held = learner.probe_on_ranks(3, called(parcels), pass_round, parcels, seconds=2)
    expected = "['C', 'A', 'B'], in rank order"
    held.rule_out(["B", "C", "A"], expected, "The parcels go around the ring backwards.")
    held.rule_out(parcels, expected, "Each rank returns its own parcel.")
    held.rule_out([None] * 3, expected, "No rank returns the parcel that it received.")
    held.expect_equal(["C", "A", "B"])


def test_large_parcels_arrive_too(learner):
    large = "pass_on(comm, 'ABC'[comm.rank] * 2_000_000), whose send waits for its recv,"
    for ranks, letters in [(3, "CAB"), (2, "BA")]:
        held = learner.probe_on_ranks(ranks, large, pass_megabytes, seconds=2)
        held.expect_equal([f"2000000 of {letter}" for letter in letters])


def pass_strictly(module, comm):
    return strictly(module, comm, lambda strict: pass_round(module, strict, "ABC"))


def test_every_message_is_waited_for(learner):
    held = learner.probe_on_ranks(3, called(list("ABC")), pass_strictly, seconds=2)
    within_the_rules(held).expect_equal(["C", "A", "B"])


def test_any_parcels_arrive_in_a_ring_of_any_size(learner):
    for ranks in (2, 4):
        cases = [(parcels[:ranks],) for parcels in (list("ABCD"), [0, None, "", [1, 2]])]
        learner.compare(pass_round, cases, ranks=ranks, every_order=True, called=called, seconds=2)
