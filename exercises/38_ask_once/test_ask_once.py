from pilab.checks import cut_short, lookup, real_numbers, same, seeded

PRICES = {"small": 2, "large": 5}
ROADS = {("Ash", "Elm"): 3, ("Elm", "Ash"): 7, ("Ash", "Ash"): 0}
PARCELS = [("Ash", "Elm", "small"), ("Elm", "Ash", "small"), ("Ash", "Elm", "large")]


def deliver(module, parcels, days):
    """For each day's prices and roads: the costs, and the questions that were asked."""
    today, found = {}, []

    def read_prices():
        today["asked"].append("prices")
        return dict(today["prices"])

    def road_km(start, end):
        today["asked"].append((start, end))
        return today["roads"].get((start, end), 99)

    for prices, roads in days:
        today.update(prices=prices, roads=roads, asked=[])
        costs = lookup(module, "delivery_costs")(list(parcels), read_prices, road_km)
        found.append((costs, today["asked"]))
    return found


def costs_on(module, parcels, *days):
    return deliver(module, parcels, days)[-1][0]


def questions(module, parcels):
    return deliver(module, parcels, [(PRICES, ROADS)])[0][1]


def call(parcels, *days):
    return "; then ".join(
        f"delivery_costs({parcels}, lambda: {prices}, lambda start, end: {roads}[start, end])"
        for prices, roads in days
    )


def test_the_way_back_can_be_longer(learner):
    costs = learner.probe(call(PARCELS, (PRICES, ROADS)), costs_on, PARCELS, (PRICES, ROADS))
    cause = "One distance is used for both directions. A route has a start and an end."
    costs.rule_out([6, 6, 15], "[6, 14, 15]", cause)
    costs.rule_out([6, 14, 6], "[6, 14, 15]", "A cost is remembered, but it depends on the size.")
    costs.expect_equal([6, 14, 15])


def test_the_next_call_asks_again(learner):
    days = (PRICES, ROADS), ({"small": 20, "large": 50}, {**ROADS, ("Ash", "Elm"): 4})
    costs = learner.probe(call(PARCELS[:1], *days), costs_on, PARCELS[:1], *days)
    for stale, what in [(8, "price is"), (60, "distance is"), (6, "price and distance are")]:
        cause = f"The first call's {what} used again. Start each call with nothing remembered."
        costs.rule_out([stale], "[80]", cause)
    costs.expect_equal([80])


def costs_after_a_failure(module, day):
    def deliver_with(road_km):
        lookup(module, "delivery_costs")(list(PARCELS), PRICES.copy, road_km)

    cut_short(deliver_with, lambda start, end: ROADS[start, end], calls=1)
    return costs_on(module, PARCELS[:1], day)


def test_a_call_that_fails_leaves_nothing_behind(learner):
    day = {"small": 20, "large": 50}, {("Ash", "Elm"): 4}
    called = (
        f"a call in which road_km gives 3 and then raises an error; then {call(PARCELS[:1], day)}"
    )
    cause = "What the failed call learned is used again. Start each call with nothing remembered."
    learner.probe(called, costs_after_a_failure, day).expect_equal([80], cause)


def some_parcels(random, size):
    depots = random.sample(["A", "AB", "B", "BB", "C"], 3)
    parcels = [(*random.choices(depots, k=2), random.choice(list(PRICES))) for _ in range(size)]
    roads = {(start, end): real_numbers(random, 1, 0, 500)[0] for start, end, _ in parcels}
    return parcels, ({size: random.randint(1, 90) / 10 for size in PRICES}, roads)


def test_routes_with_similar_names_stay_apart(learner):
    for between in ("", " ", "-", ", "):
        routes = [(f"Ash{between}Elm", "Oak"), ("Ash", f"Elm{between}Oak")]
        parcels = [(*route, "small") for route in routes]
        day = PRICES, dict(zip(routes, [3, 7], strict=True))
        costs = learner.probe(call(parcels, day), costs_on, parcels, day)
        cause = "Two routes give the same text when their names are joined. Use (start, end)."
        for mixed_up in ([6, 6], [14, 14]):
            costs.rule_out(mixed_up, "[6, 14]", cause)
        costs.expect_equal([6, 14])


def test_many_other_days(learner):
    cases = seeded(some_parcels, largest=12)
    learner.compare(costs_on, cases, called=call)


def test_the_prices_are_read_once(learner):
    asked = learner.probe(call(PARCELS, (PRICES, ROADS)), questions, PARCELS)
    count = asked.value.count("prices")
    cause = "The prices are the same for every parcel. Read them before the loop."
    asked.expect(count <= 1, "one call of read_prices", cause, f"{count} calls of read_prices")


def test_each_route_is_planned_once(learner):
    round_trips = [("Ash", "Ash", "small")] * 2
    for parcels in (PARCELS, PARCELS[:1], round_trips):
        asked = learner.probe(call(parcels, (PRICES, ROADS)), questions, parcels)
        routes = sorted(question for question in asked.value if question != "prices")
        needed = sorted({(start, end) for start, end, _ in parcels})
        if set(routes) - set(needed):
            cause = "A route is planned that no parcel takes."
        elif parcels is round_trips:
            cause = "A distance of 0 is not remembered. `if` and `or` treat 0 as False."
        else:
            cause = "A route is planned again. Remember each distance by its start and end."
        expected = f"one call of road_km for each of {needed}"
        asked.expect(same(routes, needed), expected, cause, f"calls of road_km for {routes}")


def routes_planned(module):
    parcels = [(f"D{number}", "Ash", "small") for number in range(20_000)] * 2
    return sum(question != "prices" for question in questions(module, parcels))


def test_no_route_is_forgotten(learner):
    called = "delivery_costs on 20,000 routes, and then the same again"
    count = learner.probe(called, routes_planned)
    cause = "Routes are forgotten when there are many. lru_cache needs maxsize=None to keep all."
    count.expect(count.value == 20_000, "20,000 calls of road_km", cause, f"{count.value:,} calls")
