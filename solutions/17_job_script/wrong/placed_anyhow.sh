#!/bin/bash
# Lets Slurm place the tasks: test_it_reserves_two_cores_on_each_of_three_nodes
#SBATCH --job-name=six_ranks
#SBATCH --output=work/%x-%j.out
#SBATCH --nodes=3
#SBATCH --ntasks=6
#SBATCH --time=00:02:00
#SBATCH --mem-per-cpu=100M

echo "Starting on $(hostname)"

mpirun python code/mpi_numpi.py 150000000
