"""Takes job G for job A: test_each_job_gets_the_remedy_that_fixes_it"""

JOB_A = "program"
JOB_B = "time"
JOB_C = "wait"
JOB_D = "activate"
JOB_E = "folder"
JOB_F = "resubmit"
JOB_G = "program"

MINUTES_FOR_B = 8
