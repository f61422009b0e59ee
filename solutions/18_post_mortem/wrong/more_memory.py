"""Asks for memory that no node has: test_job_A"""

JOB_A = "memory"
JOB_B = "time"
JOB_C = "wait"
JOB_D = "activate"
JOB_E = "folder"
JOB_F = "resubmit"

MINUTES_FOR_B = 8
