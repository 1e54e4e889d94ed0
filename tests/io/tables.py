"""A file's cells as the reader first sees them."""

from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.sources import one_source


def table_of(given, log=None, encoding=None):
    return open_table(one_source(given, "wave"), lambda name: 0, log or Log(), encoding)


def columns_of(given, log=None, encoding=None):
    """For any format but CSV."""
    table = table_of(given, log, encoding)
    loaded = table._load(list(range(len(table.header))), table._rows)
    return {name: series.to_list() for name, series in zip(table.header, loaded, strict=True)}
