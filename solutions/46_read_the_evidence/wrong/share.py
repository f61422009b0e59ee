"""Gives the share of the time: test_the_speed_up_is_that_of_the_whole_program"""

# The total takings in the report on half a week.
TAKINGS = 451.41

# The function of the package in which the path ends.
HOTSPOT = "trip_id"

# Its hits for the week, over its hits for the half week.
GROWTH = 4

# How many times as fast the program would be if `ranked` took no time.
BEST_SPEED_UP = 0.001
