"""A file for each command that does more than write its tables; `cli/tables.py` runs the others.

Each has `run(command, arguments, output)`, the dataclass `Output` of the options that only the command line has,
and `HELP`, a paragraph for --help that does not hold in Python.
"""
