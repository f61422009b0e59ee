"""Units that pilab chooses for what it prints."""

MEGABYTE = 10**6
