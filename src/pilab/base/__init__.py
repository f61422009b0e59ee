"""Errors, child processes and stored files: what every other part needs."""
