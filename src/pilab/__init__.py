"""A workshop on measuring, speeding up and distributing a Python program."""
