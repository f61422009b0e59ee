#!/bin/bash
# A scaling study on three nodes. From the top of your workspace: sbatch code/lesson08/scale_job.sh
#SBATCH --job-name=scaling
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=4
#SBATCH --time=00:10:00
#SBATCH --mem-per-cpu=100M
#SBATCH --output=work/%x-%j.out
#SBATCH --no-requeue

ranks=1
for count in 2 $(seq 4 4 "$SLURM_NTASKS"); do ranks=$ranks,$count; done  # 1,2,4,8,12 on three Pis
pilab scale --ranks "$ranks" --output "work/scaling-$SLURM_JOB_ID.csv" \
    -- python code/mpi_numpi.py "${1:-5e8}"
