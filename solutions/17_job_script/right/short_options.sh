#!/usr/bin/env bash
#SBATCH -J six_ranks -o work/%x-%j.out
#SBATCH -n 6 --ntasks-per-node 2  # so three nodes

#SBATCH -t 3
#SBATCH --mem=256mb
set -euo pipefail
cd "$SLURM_SUBMIT_DIR"
samples=1.5e8
time mpiexec -np "$SLURM_NTASKS" "$(which python)" -m mpi4py ./code/mpi_numpi.py $samples
