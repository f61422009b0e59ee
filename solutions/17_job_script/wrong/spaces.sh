#!/bin/bash
# Has spaces round an = sign: test_sbatch_would_take_the_file
#SBATCH --job-name=six_ranks
#SBATCH --output=work/%x-%j.out
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=2
#SBATCH --time = 00:02:00
#SBATCH --mem-per-cpu=100M

echo "Starting on $(hostname)"

mpirun python code/mpi_numpi.py 150000000
