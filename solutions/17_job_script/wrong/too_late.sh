#!/bin/bash
# An option after a command: test_its_memory_is_enough_and_leaves_room_for_others
#SBATCH --job-name=six_ranks
#SBATCH --output=work/%x-%j.out
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:02:00
cd "$SLURM_SUBMIT_DIR"
#SBATCH --mem-per-cpu=100M

echo "Starting on $(hostname)"

mpirun python code/mpi_numpi.py 150000000
