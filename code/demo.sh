# The workshop in one minute. It works in a throw-away workspace, so yours is left as it is.
set -eu
command -v pilab >/dev/null || { echo "pilab is not on PATH: activate its environment." >&2; exit 1; }
# On some Macs, MPICH aborts as it ends unless it is told which network to use.
[ "$(uname)" != Darwin ] || export FI_PROVIDER="${FI_PROVIDER:-tcp}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
pilab init "$scratch" --course half-day >/dev/null
cd "$scratch"

step() { printf '\n=== %s\n' "$1"; }
show() { printf '\n$ %s\n' "$*"; "$@"; }

step "1. A slow program that estimates pi"
show python code/serial_numpi.py 10000000

step "2. Where does its time go? Read the '% Time' column"
show kernprof -l -v code/serial_numpi.py 10000000

step "3. The hotspot fixed, on ten times the samples"
show python code/chunked_numpi.py 1e8

step "4. The same darts shared between two MPI ranks: the same hits"
show mpirun -n 2 python code/mpi_numpi.py 1e8

step "5. An exercise fails, and says why; with the answer in place it passes"
if show pilab check; then echo "The starter should have failed." >&2; exit 1; fi
show pilab solution --apply
show pilab check

step "Next, your turn"
[ -z "${ACTIVATE:-}" ] || echo "Type:  source $ACTIVATE"
echo "Open the lessons with:  pilab read"
