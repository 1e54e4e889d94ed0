"""Frames to CSV and JSON, and bytes to files that appear whole or not at all."""

import io
import json
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import polars as pl

from bbcast.arrays import in_threads
from bbcast.errors import BbcastError
from bbcast.io.text import FORMULA_STARTS, NUMBER

_DIGITS = 12  # beyond this, sums differ with their order
_ROWS_AT_A_TIME = 50_000
_FORMULA = f"^[{pl.escape_regex(FORMULA_STARTS)}]"
_NUMBER = f"(?i)^{NUMBER}$"


def _rounded(frame: pl.DataFrame) -> pl.DataFrame:
    """Whole numbers stay as they are: a spreadsheet's long ids come as floats."""
    floats = pl.col(pl.Float64)
    return frame.with_columns(pl.when(floats == floats.floor()).then(floats).otherwise(floats.round_sig_figs(_DIGITS)))


def _guarded(text: pl.Series) -> pl.Series:
    """Text that a spreadsheet would run as a formula gets a `'`."""
    # Digits and letters sort outside these ranges, and comparing is far quicker than matching.
    if not ((text < "0") | ((text >= "=") & (text < "A"))).any():
        return text
    return ("'" + text).zip_with(text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER), text).alias(text.name)


def to_csv(frame: pl.DataFrame) -> Iterator[bytes]:
    """In pieces, so that a large table is never held twice."""
    header = _guarded(pl.Series(frame.columns, dtype=pl.String))

    def piece(start: int) -> bytes:
        rows = _rounded(frame.slice(start, _ROWS_AT_A_TIME))
        columns = [_guarded(series) if series.dtype == pl.String else series for series in rows]
        named = pl.DataFrame([series.alias(name) for series, name in zip(columns, header, strict=True)])
        named.write_csv(out := io.BytesIO(), include_header=start == 0)
        return out.getvalue()

    return in_threads(piece, range(0, max(frame.height, 1), _ROWS_AT_A_TIME))


def to_json(tables: Mapping[str, pl.DataFrame] | pl.DataFrame) -> Iterator[bytes]:
    """An object of tables, or one table as a bare list of rows."""
    if isinstance(tables, pl.DataFrame):
        yield from _json_rows(tables)
    else:
        for index, (name, frame) in enumerate(tables.items()):
            yield f"{',' if index else '{'}{json.dumps(name)}:".encode()
            yield from _json_rows(frame)
        yield b"}"
    yield b"\n"


def _json_rows(frame: pl.DataFrame) -> Iterator[bytes]:
    yield b"["
    for index, rows in enumerate(frame.iter_slices(_ROWS_AT_A_TIME)):
        yield ("," * bool(index) + _rounded(rows).write_json()[1:-1]).encode()
    yield b"]"


def write_files(files: Mapping[Path, Iterable[bytes]]) -> None:
    """Write every file beside its target first, so that a failure leaves all the old ones."""
    drafts: dict[Path, Path] = {}
    made: list[Path] = []
    try:
        for path, content in files.items():
            if _is_stream(path):
                with path.open("ab") as stream:
                    stream.writelines(content)
                continue
            target = path.resolve()  # a symlink stays one
            for folder in reversed([folder for folder in target.parents if not folder.exists()]):
                folder.mkdir(exist_ok=True)
                made.append(folder)
            draft = target.with_name(f".bbcast-{os.urandom(6).hex()}.tmp")
            drafts[draft] = target
            _write_draft(draft, target, content)
        for draft, path in drafts.items():
            draft.replace(path)
        made.clear()
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"could not write: {(error.strerror or str(error)).lower()}"
        raise BbcastError(cause, "Check the path, its permissions and the free space", str(path)) from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()
        for folder in reversed(made):
            with suppress(OSError):
                folder.rmdir()


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written into, never replaced. /dev/stdout is one even when it leads to a file."""
    names_descriptor = path.absolute().parent in (Path("/dev/fd"), Path("/proc/self/fd"))
    return names_descriptor or str(path) in ("/dev/stdout", "/dev/stderr") or (path.exists() and not path.is_file())


def _write_draft(draft: Path, target: Path, content: Iterable[bytes]) -> None:
    with draft.open("xb") as file:
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        file.writelines(content)
        file.flush()
        os.fsync(file.fileno())
