#!/bin/bash
# One link of a chain of jobs. From the top of your workspace:
#     sbatch code/lesson23/heat_job.sh N STEPS
#SBATCH --job-name=heat
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --time=00:05:00
#SBATCH --mem-per-cpu=200M
#SBATCH --signal=B:USR1@60
#SBATCH --output=work/heat.out
#SBATCH --open-mode=append

# At a computing centre, load its modules and activate your environment here.

trap 'touch work/heat.ckpt.stop' USR1
echo "Job $SLURM_JOB_ID starts"
mpirun python code/mpi_heat.py "$@" --checkpoint work/heat.ckpt &
launcher=$!
while kill -0 $launcher 2>/dev/null; do wait $launcher; done  # a signal cuts a wait short
wait $launcher
status=$?
if [ $status = 3 ]; then
    sbatch code/lesson23/heat_job.sh "$@"
else
    exit $status
fi
