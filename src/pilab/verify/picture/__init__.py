"""Draws a run: a column for each rank, an arrow for each message, a band for each collective."""
