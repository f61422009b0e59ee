"""The small process that starts a timed command, and reports what the command used.

It becomes three programs in turn, so that the kernel keeps one account of all its children.
"""

import sys
from collections.abc import Sequence

_PYTHON = [sys.executable, "-I", "-S", "-c"]

# On Linux, the first asks to adopt any process of the command that loses its parent.
_ADOPT = """
import ctypes, os, signal, sys

PR_SET_CHILD_SUBREAPER = 36
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and so would the command.
    signal.signal(number, signal.SIG_DFL)
os.execv(sys.argv[1], sys.argv[1:])
"""

# A child's peak memory starts from its parent's, so the second is a shell, which is small.
# Its standard input is a socket, on which it both listens and replies.
_START = """
python=$1 account=$2
shift 2
echo ready >&0
read go
"$@" </dev/null
echo $? >&0
read go
exec "$python" -I -S -c "$account" >&0
"""

# The third collects the adopted processes that have ended, and prints what all of them used.
_ACCOUNT = """
import posix, resource

try:
    while posix.waitpid(-1, posix.WNOHANG)[0]:
        pass
except ChildProcessError:
    pass
print(*resource.getrusage(resource.RUSAGE_CHILDREN))
"""


def under_starter(words: Sequence[str]) -> list[str]:
    """The command line that runs the words under the starter.

    It says "ready", and then answers one line with the exit status and the next with the account.
    """
    adopt = [*_PYTHON, _ADOPT] if sys.platform == "linux" else []
    return [*adopt, "/bin/sh", "-c", _START, "sh", sys.executable, _ACCOUNT, *words]
