#!/bin/bash
# Estimate pi on six ranks, two on each of three nodes.
#SBATCH --job-name=six_ranks
#SBATCH --output=work/%x-%j.out
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:02:00
#SBATCH --mem-per-cpu=100M

echo "Starting on $(hostname)"

# With no -n, mpirun starts a rank for each task that Slurm has reserved.
mpirun python code/mpi_numpi.py 150000000
