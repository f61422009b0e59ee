"""Where every rank and worker of a program spends its time and its memory.

    from pilab.measure.profile.planning import plan
    from pilab.measure.profile.run import open_profile, run_profile

    summary = run_profile(plan("job.py", [], ranks=2), timeout=60)
    summary.verdict(), summary.hot_rows, summary.mpi_rows, summary.memory_rows
    summary = open_profile(Path("profiles/job-1"))

`pilab.inside.profile` runs in the measured processes. `loading` reads what they stored, and
`report` turns that into tables, sentences and a page.
"""
