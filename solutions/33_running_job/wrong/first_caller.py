"""Takes any caller: test_its_most_expensive_caller_is_named"""

# The function that is itself running, at the tip of the stack, in the most samples.
HOTSPOT = "find"

# Of the functions that call it directly, the one whose calls cost the most.
CALLER = "ring_of"
