"""The command-line programs: flags in, messages out. Nothing here is a Python interface."""
