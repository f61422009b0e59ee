"""The rules of correct MPI. They are applied to what the ranks report, by replaying it."""
