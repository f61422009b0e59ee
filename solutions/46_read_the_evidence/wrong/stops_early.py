"""Stops at a signpost: test_the_hotspot_is_where_the_path_ends"""

# The total takings in the report on half a week.
TAKINGS = 451.41

# The function of the package in which the path ends.
HOTSPOT = "clean"

# Its hits for the week, over its hits for the half week.
GROWTH = 4

# How many times as fast the program would be if `ranked` took no time.
BEST_SPEED_UP = 1
