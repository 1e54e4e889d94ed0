"""How results look: terminal layouts, charts and the report."""
