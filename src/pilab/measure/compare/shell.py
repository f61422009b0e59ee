"""Runs a command line as bash does, and notices the failures that a pipeline hides."""

import shutil
import signal
from pathlib import Path

from pilab.base.errors import PilabError

# `pipefail` would change what a command means: it would stop `yes | head && work`. These traps
# only take notes.
_NOTE_PIPELINES = """
_pilab_log=$1

# Given the statuses of a pipeline, log them if any but the last is not zero.
_pilab_note() {
    [[ ${*:1:$#-1} != *[1-9]* ]] || echo "$@" >> "$_pilab_log"
}
_pilab_after='_pilab_note "${PIPESTATUS[@]}"'

# A subshell does not inherit the trap for its end, so each one sets its own.
_pilab_at_exit='[[ ${_pilab_depth-} == "$BASH_SUBSHELL" ]] ||
    { _pilab_depth=$BASH_SUBSHELL; trap "$_pilab_after" EXIT; }'

set -o functrace  # Functions and subshells inherit the next two traps.
trap "$_pilab_after" RETURN
trap "$_pilab_after; $_pilab_at_exit" DEBUG  # This one runs before each command.
"""

# A writer whose reader has left dies of SIGPIPE. Python ignores that signal: it reports a broken
# pipe, or ends with 120 if it cannot even do that.
_CUT_SHORT = (128 + signal.SIGPIPE, 120)


def in_bash(command: str, log: Path) -> list[str]:
    """The words that run it. The statuses of each pipeline with a failed writer go to `log`."""
    if not (bash := shutil.which("bash")):
        raise PilabError("Commands are run by bash, which is not on your PATH.", "Install bash.")
    if "|" not in command:  # The traps would slow a loop that is written in the shell.
        return [bash, "-c", command, "bash"]
    # They come as an argument, so that bash's messages give the command's own line numbers.
    return [bash, "-c", f'eval "$2"; set --; {command}', "bash", str(log), _NOTE_PIPELINES]


def hidden_failure(log: Path, stderr: str) -> str | None:
    """How a writer in a pipeline failed, unless its reader merely stopped reading."""
    excused = 1 if "broken pipe" in stderr.lower() else 0  # That writer was only cut short.
    for line in log.read_text().splitlines() if log.exists() else []:
        *writers, _ = statuses = [int(word) for word in line.split()]
        failed = [at for at, status in enumerate(writers) if status and status not in _CUT_SHORT]
        if len(failed) > excused:
            at = failed[-1]
            return f"{ending(writers[at])}, in part {at + 1} of a pipeline of {len(statuses)}"
    return None


def ending(status: int) -> str:
    """Describe an exit status. A shell gives 128 + N for a command that signal N killed."""
    if status - 128 in list(signal.Signals):
        return f"exit status {status}, as after {signal.Signals(status - 128).name}"
    return f"exit status {status}"
