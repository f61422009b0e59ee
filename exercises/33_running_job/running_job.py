"""What sampling showed about scoreboard.py."""

# The function that is itself running, at the tip of the stack, in the most samples.
HOTSPOT = None  # TODO: its name, in quotes

# Of the functions that call it directly, the one whose calls cost the most.
CALLER = None  # TODO: its name, in quotes
