"""Makes a program easy to attach a sampler to."""

import ctypes
import os
import sys
from pathlib import Path

PR_SET_PTRACER, ANY = 0x59616D61, -1


def invite_samplers(name: str) -> None:
    """Let your other programs read this one, and leave its process id in work/NAME.pid."""
    if sys.platform == "linux":  # needed where kernel.yama.ptrace_scope is 1; harmless elsewhere
        ctypes.CDLL(None).prctl(PR_SET_PTRACER, *map(ctypes.c_long, (ANY, 0, 0, 0)))
    Path("work").mkdir(exist_ok=True)
    Path("work", f"{name}.pid").write_text(f"{os.getpid()}\n")
