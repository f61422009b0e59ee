"""Reads the wrong report: test_the_takings_are_those_of_the_half_week"""

# The total takings in the report on half a week.
TAKINGS = 995.38

# The function of the package in which the path ends.
HOTSPOT = "trip_id"

# Its hits for the week, over its hits for the half week.
GROWTH = 4

# How many times as fast the program would be if `ranked` took no time.
BEST_SPEED_UP = 1
