#!/bin/bash
# Estimate pi on three nodes. From the top of your workspace: sbatch code/mpi_job.sh [N]
#SBATCH --job-name=mpi_pi
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=1
#SBATCH --time=00:02:00
#SBATCH --mem-per-cpu=100M
#SBATCH --output=work/%x-%j.out
#SBATCH --no-requeue

echo "Job $SLURM_JOB_ID has $SLURM_NTASKS ranks on $SLURM_JOB_NODELIST"
mpirun python code/mpi_numpi.py "${1:-150000000}"
status=$?
echo "Job $SLURM_JOB_ID ended with status $status"
exit $status
