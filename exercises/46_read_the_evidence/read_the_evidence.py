"""What the reference run and the profiles showed about bikeshare."""

# The total takings in the report on half a week.
TAKINGS = None  # TODO: a number

# The function of the package in which the path ends.
HOTSPOT = None  # TODO: its name, in quotes

# Its hits for the week, over its hits for the half week.
GROWTH = None  # TODO: a number

# How many times as fast the program would be if `ranked` took no time.
BEST_SPEED_UP = None  # TODO: a number
