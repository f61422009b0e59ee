"""Finds the teaching material and reads it."""
