"""Gives up its place in the queue: test_job_C"""

JOB_A = "program"
JOB_B = "time"
JOB_C = "resubmit"
JOB_D = "activate"
JOB_E = "folder"
JOB_F = "resubmit"

MINUTES_FOR_B = 8
