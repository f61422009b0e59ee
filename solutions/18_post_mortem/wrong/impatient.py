"""Gives up its place in the queue: test_each_job_gets_the_remedy_that_fixes_it"""

JOB_A = "program"
JOB_B = "time"
JOB_C = "resubmit"
JOB_D = "activate"
JOB_E = "folder"
JOB_F = "resubmit"
JOB_G = "memory"

MINUTES_FOR_B = 8
