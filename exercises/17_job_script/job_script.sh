#!/bin/bash
# Estimate pi on six ranks, two on each of three nodes.
# TODO: find the five faults, and fix them.
#SBATCH --job-name=six_ranks
#SBATCH --output=work/%x-%j.out
#SBATCH --nodes=3
# SBATCH --ntasks-per-node=2
#SBATCH --time=1:00:00

echo "Starting on $(hostname)"

#SBATCH --mem-per-cpu=1G

python code/mpi_numpi.py 150000000
