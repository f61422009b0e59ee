"""Browser seats: a JupyterHub in which each learner is a Unix user with a ready workspace."""
