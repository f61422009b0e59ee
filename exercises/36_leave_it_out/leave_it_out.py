"""Find the slow nodes in noisy timings, and decide whether to leave them out."""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    return None  # TODO


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    return None  # TODO


if __name__ == "__main__":
    survey = {
        "node01": [1.00, 2.02, 1.49, 0.99, 1.21],
        "node02": [1.21, 2.39, 1.82, 1.19, 1.45],
        "node03": [0.99, 1.98, 1.51, 9.70, 1.19],
        "node04": [1.01, 2.00, 1.50, 1.01, 1.20],
        "node05": [1.00, 2.01, 1.52, 1.00, 1.18],
    }
    print("slow:", slow_nodes(survey))
    print("use: ", nodes_to_use({"node01": 60, "node02": 100, "node03": 60}))
