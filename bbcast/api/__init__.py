"""A file per command: its arguments and its function, from which both Python's and the command line's are made.

`bbcast --help` loads these files, so they import what needs polars or NumPy only inside their functions.
"""
