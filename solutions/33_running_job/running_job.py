"""The scoreboard searches a list of 12,000 cards for every dart. A dictionary would not."""

# The function that is itself running, at the tip of the stack, in the most samples.
HOTSPOT = "find"

# Of the functions that call it directly, the one whose calls cost the most.
CALLER = "owner_of"
