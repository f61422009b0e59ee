"""What each rank of `pilab verify` runs: it notes its MPI calls, and checks its own buffers."""
