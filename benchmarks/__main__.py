"""`make bench`: prints the tables of docs/performance.md. Name sections to run only those."""

import sys
import tempfile
from pathlib import Path

from benchmarks.formats import formats
from benchmarks.speed import axes, commands, peers
from benchmarks.topline import topline

SECTIONS = {section.__name__: section for section in (peers, topline, commands, axes, formats)}

names = sys.argv[1:] or list(SECTIONS)
if not set(names) <= set(SECTIONS):
    sys.exit(f"The sections are {', '.join(SECTIONS)}.")
with tempfile.TemporaryDirectory() as folder:
    for name in names:
        print(f"\n{SECTIONS[name].__doc__}")
        SECTIONS[name](Path(folder))
