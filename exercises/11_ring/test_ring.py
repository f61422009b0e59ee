def pass_letters(module, comm):
    return module.pass_on(comm, "ABC"[comm.rank])


def pass_megabytes(module, comm):
    arrived = module.pass_on(comm, "ABC"[comm.rank] * 2_000_000)
    return f"{len(arrived)} of {arrived[:1]}" if isinstance(arrived, str) else arrived


def test_each_rank_gets_the_parcel_of_the_rank_before(learner):
    held = learner.probe_on_ranks(3, "pass_on(comm, parcel) with 'A', 'B' and 'C'", pass_letters)
    expected = "['C', 'A', 'B'], in rank order"
    held.rule_out(["B", "C", "A"], expected, "The parcels go round the ring backwards.")
    held.rule_out(["A", "B", "C"], expected, "Each rank returns its own parcel.")
    held.expect_equal(["C", "A", "B"], "Every rank must return the parcel that it received.")


def test_large_parcels_get_round_too(learner):
    called = "pass_on(comm, parcel) with 2 MB parcels, whose send waits for its recv,"
    held = learner.probe_on_ranks(3, called, pass_megabytes)
    held.expect_equal([f"2000000 of {letter}" for letter in "CAB"], "Pass the parcel on whole.")


def test_two_ranks_swap_their_parcels(learner):
    held = learner.probe_on_ranks(2, "pass_on(comm, parcel) with 'A' and 'B'", pass_letters)
    held.expect_equal(["B", "A"], "Work out the neighbours from comm.size, whatever it is.")
