"""Names copied whole from the flame graph."""

# The function that is itself running, at the tip of the stack, in the most samples.
HOTSPOT = "find (scoreboard.py:14)"

# Of the functions that call it directly, the one whose calls cost the most.
CALLER = "owner_of()"
