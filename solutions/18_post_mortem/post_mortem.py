"""The remedy for each of the seven jobs in README.md."""

JOB_A = "program"  # it had the whole node, and one process cannot span two
JOB_B = "time"  # it had every core already
JOB_C = "wait"  # it starts when job 6 ends
JOB_D = "activate"  # a job gets the PATH of the shell that submits it
JOB_E = "folder"  # there is no work/ inside code/, and this Slurm does not make the folder
JOB_F = "resubmit"  # two nodes are left. Tell whoever looks after the cluster, too
JOB_G = "memory"  # Slurm held it to the 20 MB that it asked for, and a node has far more

MINUTES_FOR_B = 8  # 100 times 3 seconds is 5 minutes, and about 1.5 times that for a margin
