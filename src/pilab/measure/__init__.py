"""Profiles, comparisons, scaling studies and node surveys."""
