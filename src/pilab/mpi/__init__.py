"""Host lists, and the commands that start MPI ranks."""
