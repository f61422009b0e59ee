import itertools
import sys
from collections import Counter
from contextlib import suppress

from pilab.checks import Turns, cut_short, fresh_copy, lookup, seeded

MOST_STEPS = 60
MOST_PAUSES_AT_A_LINE = 6  # With more, the thread only loops until the other lets it go on.


def in_turn(module, free, first_calls, later_calls):
    """The results of one thread's calls and then another's, and the seats left."""
    seats, turns = {"Hamlet": free, "Tosca": 1}, Turns(module.__file__, [sys.maxsize])
    with turns.with_polite_locks():
        copy = fresh_copy(module)  # with no lock left held

        def make(calls):
            return [lookup(copy, name)(seats, "Hamlet", count) for name, count in calls]

        first, later = turns.run(lambda: make(first_calls), lambda: make(later_calls))
    return first + later, seats


def one_by_one(module, free, calls):
    return in_turn(module, free, [], calls)


def payments(module):
    copy, paid = fresh_copy(module), []
    copy.take_payment = paid.append
    seats = {"Hamlet": 3}
    for count in (2, 5):
        lookup(copy, "sell")(seats, "Hamlet", count)
    return paid


def typed(call):
    return f"{call[0]}(seats, 'Hamlet', {call[1]})"


def in_a_row(free, calls):
    return f"seats = {{'Hamlet': {free}, 'Tosca': 1}}; [{', '.join(map(typed, calls))}], seats"


def some_calls(random, size):
    names = random.choices(["sell", "sell", "give_back"], k=size)
    return random.randint(0, 4), [(name, random.randint(1, 3)) for name in names]


def test_one_thread_gets_the_same_results_as_before(learner):
    cases = seeded(some_calls, count=60, largest=5)
    learner.compare(one_by_one, cases, called=in_a_row, seconds=1)
    paid = learner.probe(in_a_row(3, [("sell", 2), ("sell", 5)]), payments)
    got = f"take_payment called with {paid.value}"
    paid.expect(paid.value == [2], "one payment, for the 2 seats that were sold", got=got)


def test_a_refused_sale_blocks_nobody(learner):
    refused, later = ("sell", 5), ("sell", 1)
    called = f"with 3 seats free, thread A calls {typed(refused)}; then B calls {typed(later)}"
    after = learner.probe(called, in_turn, 3, [refused], [later])
    after.expect_equal(([False, True], {"Hamlet": 2, "Tosca": 1}))


def after_a_failed_payment(module):
    seats, turns = {"Hamlet": 3}, Turns(module.__file__, [sys.maxsize])
    with turns.with_polite_locks():
        copy = fresh_copy(module)
        sell, working_bank = lookup(copy, "sell"), lookup(copy, "take_payment")

        def sell_with(bank, count):
            copy.take_payment = bank
            return sell(seats, "Hamlet", count)

        _, sold = turns.run(
            lambda: cut_short(lambda bank: sell_with(bank, 2), working_bank, calls=0),
            lambda: sell_with(working_bank, 1),
        )
    return sold, seats


def test_a_failed_payment_sells_nothing_and_blocks_nobody(learner):
    called = f"with 3 seats free, thread A calls {typed(('sell', 2))}, and take_payment raises "
    called += f"an error; then B calls {typed(('sell', 1))}. B's result, and the seats"
    after = learner.probe(called, after_a_failed_payment)
    cause = "A's seats are gone, but nobody paid for them. Take the payment first."
    after.rule_out((True, {"Hamlet": 0}), "(True, {'Hamlet': 2})", cause)
    after.expect_equal((True, {"Hamlet": 2}))


def after_an_unknown_show(module, name):
    seats, turns = {"Hamlet": 3}, Turns(module.__file__, [sys.maxsize])
    with turns.with_polite_locks():
        copy = fresh_copy(module)

        def mistaken():
            with suppress(KeyError):
                lookup(copy, name)(seats, "Hamlte", 1)

        return turns.run(mistaken, lambda: lookup(copy, "sell")(seats, "Hamlet", 1))[1]


def test_an_unknown_show_blocks_nobody(learner):
    for name in ("sell", "give_back"):
        called = f"with seats = {{'Hamlet': 3}}, thread A calls {name}(seats, 'Hamlte', 1), which "
        called += f"raises KeyError; then B calls {typed(('sell', 1))}. B's result"
        learner.probe(called, after_an_unknown_show, name).expect_equal(True)


def at_once(module, free, calls, steps):
    """The results of two calls and the seats left, the payments, the pauses and any timeout."""
    turns = Turns(module.__file__, steps)

    class Seats(dict):
        """A thread can also be paused inside a line, between its reading and its writing."""

        def __setitem__(self, show, count):
            turns.step()
            super().__setitem__(show, count)

    seats, paid = Seats(Hamlet=free), []
    with turns.with_polite_locks():
        copy = fresh_copy(module)
        copy.take_payment = paid.append
        results = turns.run(
            *(lambda call=call: lookup(copy, call[0])(seats, "Hamlet", call[1]) for call in calls)
        )
    return (results, seats["Hamlet"]), sorted(paid), turns.pauses, turns.timed_out


def sales(calls, results):
    return sorted(count for (_, count), sold in zip(calls, results, strict=True) if sold)


def first_race(module, free, calls, allowed):
    """Pause thread A after each number of steps, and then thread B after each number."""
    for first in range(1, MOST_STEPS):
        paused_at = Counter()
        for second in itertools.chain([MOST_STEPS], range(1, MOST_STEPS)):
            outcome, paid, pauses, timed_out = at_once(module, free, calls, [first, second])
            if outcome not in allowed or paid != sales(calls, outcome[0]):
                return outcome, paid, pauses, timed_out
            if not pauses:
                return None
            if second < MOST_STEPS:
                paused_at.update(pauses[1:2])
                if len(pauses) < 2 or paused_at[pauses[1]] > MOST_PAUSES_AT_A_LINE:
                    break
    return None


def described(outcome):
    return f"results {outcome[0]} with {outcome[1]} seats free"


def expect_no_race(learner, free, calls, *allowed):
    called = f"with seats = {{'Hamlet': {free}}}, thread A calls {typed(calls[0])} "
    called += f"while thread B calls {typed(calls[1])}"
    race = learner.probe(called, first_race, free, calls, allowed)
    if race.value:
        outcome, paid, pauses, timed_out = race.value
        paused = ", and then ".join(
            f"{'AB'[who]} was paused at line {at}" for who, at in pauses[:2]
        )
        if outcome in allowed:
            sold = sales(calls, outcome[0])
            cause = (
                "A visitor pays, but gets no seats. Take the payment only when the sale is certain."
            )
            race.fail(
                f"take_payment called with {sold}, once for each sale",
                cause if len(paid) > len(sold) else "",
                f"{described(outcome)}, and take_payment called with {paid}, after {paused}",
            )
        cause = (
            "A race condition: the other thread changed the seats while this one was paused. "
            "Both must hold the same lock, from the first reading to the last writing."
        )
        if timed_out:
            cause = "A thread stopped waiting for the lock. The other may be slow: use no timeout."
        expected = ", or ".join(map(described, allowed))
        race.fail(expected, cause if pauses else "", f"{described(outcome)}, after {paused}")


def test_the_last_seat_is_sold_once(learner):
    expect_no_race(learner, 1, [("sell", 1), ("sell", 1)], ([True, False], 0), ([False, True], 0))


def test_no_sale_and_no_return_is_lost(learner):
    expect_no_race(learner, 9, [("sell", 2), ("sell", 3)], ([True, True], 4))
    expect_no_race(learner, 9, [("give_back", 2), ("give_back", 3)], ([None, None], 14))
    expect_no_race(learner, 9, [("sell", 2), ("give_back", 3)], ([True, None], 10))
    expect_no_race(learner, 9, [("give_back", 3), ("sell", 2)], ([None, True], 10))
    calls = [("sell", 2), ("give_back", 1)]
    expect_no_race(learner, 1, calls, ([False, None], 2), ([True, None], 0))


def during_a_failed_payment(module):
    """B's result and the seats left, if thread A is paused inside a payment that then fails."""
    seats, turns = {"Hamlet": 1}, Turns(module.__file__, [sys.maxsize])
    with turns.with_polite_locks():
        copy = fresh_copy(module)
        sell, working_bank = lookup(copy, "sell"), lookup(copy, "take_payment")

        def sell_with(failing_bank):
            def slow_bank(count):
                copy.take_payment = working_bank
                turns.give_way()
                failing_bank(count)

            copy.take_payment = slow_bank
            sell(seats, "Hamlet", 1)

        _, sold = turns.run(
            lambda: cut_short(sell_with, working_bank, calls=0), lambda: sell(seats, "Hamlet", 1)
        )
    return sold, seats


def test_a_failed_payment_costs_no_other_visitor_a_seat(learner):
    called = f"with 1 seat free, threads A and B call {typed(('sell', 1))}. B starts during A's "
    called += "take_payment, which then raises an error. B's result, and the seats"
    after = learner.probe(called, during_a_failed_payment)
    cause = "B is refused a seat that A never bought. Hold the lock during the payment too."
    after.rule_out((False, {"Hamlet": 1}), "(True, {'Hamlet': 0})", cause)
    after.expect_equal((True, {"Hamlet": 0}))
