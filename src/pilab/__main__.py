"""`python -m pilab` is the `pilab` command."""

from pilab.cli.app import main

main()
