"""Guesses that it doubles: test_the_growth_is_that_of_the_hits"""

# The total takings in the report on half a week.
TAKINGS = 451.41

# The function of the package in which the path ends.
HOTSPOT = "trip_id"

# Its hits for the week, over its hits for the half week.
GROWTH = 2

# How many times as fast the program would be if `ranked` took no time.
BEST_SPEED_UP = 1
