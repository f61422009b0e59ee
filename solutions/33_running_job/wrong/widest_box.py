"""Total time, not own time: test_the_hotspot_is_named"""

# The function that is itself running, at the tip of the stack, in the most samples.
HOTSPOT = "serve"

# Of the functions that call it directly, the one whose calls cost the most.
CALLER = "<module>"
