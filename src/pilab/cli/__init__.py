"""The `pilab` command: arguments, printing and exit codes."""
