"""What to say when a library cannot read a file."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from bbcast.errors import BbcastError


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    """Each library has its own exceptions for a broken file."""
    try:
        yield
    except (BbcastError, MemoryError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        reason = str(error).strip().split("\n")[0][:100]
        raise BbcastError(f"the file is cut off or damaged ({reason})", "Copy or export it again", name) from None
