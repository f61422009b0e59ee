"""Copies what the tools show."""

# The total takings in the report on half a week.
TAKINGS = "451.41"

# The function of the package in which the path ends.
HOTSPOT = "cleaning.trip_id()"

# Its hits for the week, over its hits for the half week.
GROWTH = 4.07

# How many times as fast the program would be if `ranked` took no time.
BEST_SPEED_UP = 1.001
