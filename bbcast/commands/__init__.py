"""Waves and an election to named tables, a file per analysis."""
