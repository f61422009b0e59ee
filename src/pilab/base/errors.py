"""Errors that reach the user as a message, with no traceback."""


class PilabError(Exception):
    """The job could not be done. The message names the cause and the fix."""

    exit_code = 1


class UsageError(PilabError):
    """The command was called wrongly."""

    exit_code = 2
