"""The catalogue of mpi4py's calls, and the interceptor that shows them to listeners."""
