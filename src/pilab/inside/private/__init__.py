"""The undocumented parts of Python and of libraries that pilab relies on, in one file for each.

tests/inside/test_private.py fails when one of them changes.
"""
