"""A learner's workspace, grader and progress."""
