"""Believes the author: test_the_hotspot_is_named"""

# The function that is itself running, at the tip of the stack, in the most samples.
HOTSPOT = "distance"

# Of the functions that call it directly, the one whose calls cost the most.
CALLER = "ring_of"
