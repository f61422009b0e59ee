"""Errors that reach the user as a message, with no traceback."""


class PilabError(Exception):
    """The job could not be done.

    `cause` says what is wrong and `fix` what to do, each in whole sentences. `details` is
    evidence to show beneath them, such as the end of a program's output.
    """

    exit_code = 1

    def __init__(self, cause: str, fix: str = "", *, details: str = "") -> None:
        message = f"{cause} {fix}" if fix else cause
        super().__init__(f"{message}\n{details}" if details else message)
        self.cause, self.fix, self.details = cause, fix, details


class UsageError(PilabError):
    """The command was called wrongly."""

    exit_code = 2


class DamagedRecord(PilabError):
    """The file is not a whole record of the kind asked for."""


class NewerRecord(PilabError):
    """The file was written by a later pilab, so it must be left as it is."""
