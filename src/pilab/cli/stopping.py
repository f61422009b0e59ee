"""Makes a closed terminal and `kill` stop a command as Ctrl-C does, so that it cleans up."""

import os
import signal
from dataclasses import dataclass, field
from types import FrameType

STANDARD_OUTPUTS = (1, 2)


@dataclass
class Stopping:
    """Turns SIGHUP and SIGTERM into KeyboardInterrupt, and remembers which of them came."""

    cause: signal.Signals = signal.SIGINT
    _terminals: list[int] = field(default_factory=list)

    def listen(self) -> None:
        for number in (signal.SIGHUP, signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
                signal.signal(number, self._interrupt)
        self._terminals = [stream for stream in STANDARD_OUTPUTS if os.isatty(stream)]

    @property
    def message(self) -> str:
        return f"Stopped by {'Ctrl-C' if self.cause == signal.SIGINT else self.cause.name}."

    @property
    def exit_code(self) -> int:
        return 128 + self.cause

    def _interrupt(self, number: int, _frame: FrameType | None) -> None:
        for stream in self._terminals:
            if not os.isatty(stream):  # The terminal has gone, and printing to it would fail.
                discard_output(stream)
        # A terminal that closes may signal twice, which must not cut the cleaning short.
        if self.cause == signal.SIGINT:
            self.cause = signal.Signals(number)
            raise KeyboardInterrupt


def discard_output(stream: int) -> None:
    """From now on, whatever is written to this file descriptor goes nowhere."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream)
