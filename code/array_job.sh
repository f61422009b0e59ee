#!/bin/bash
# Estimate pi with four seeds, two jobs at a time.
# From the top of your workspace: sbatch code/array_job.sh [N]
#SBATCH --job-name=seeds
#SBATCH --array=1-4%2
#SBATCH --ntasks=1
#SBATCH --time=00:01:00
#SBATCH --mem-per-cpu=100M
#SBATCH --output=work/%x-%a.out
#SBATCH --no-requeue

python code/chunked_numpi.py "${1:-10000000}" --seed "$SLURM_ARRAY_TASK_ID"
