"""Run a command, then say how much memory it held at its peak.

python code/lesson03/peak.py python code/serial_numpi.py 1e7
"""

import resource
import shutil
import subprocess
import sys

if __name__ == "__main__":
    if not sys.argv[1:] or not shutil.which(sys.argv[1]):
        sys.exit("Give a whole command to run, such as: python code/serial_numpi.py 1e7")
    status = subprocess.call(sys.argv[1:])
    unit = 1 if sys.platform == "darwin" else 1024  # macOS counts bytes, Linux kilobytes
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit
    print(f"peak memory {peak / 1e6:.1f} MB")
    sys.exit(status)
