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
from bbcast.errors import not_written
from bbcast.io.text import FORMULA_STARTS, NUMBER

_DIGITS = 12  # beyond this, sums differ with their order
_ROWS_AT_A_TIME = 50_000
_FORMULA = f"^[{pl.escape_regex(FORMULA_STARTS)}]"
_NUMBER = f"(?i)^{NUMBER}$"


def rounded(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with 12 significant digits. Whole numbers keep all theirs: a spreadsheet's long ids come as floats."""
    floats = pl.col(pl.Float64)
    is_whole = floats == floats.floor()
    return frame.with_columns(pl.when(is_whole).then(floats).otherwise(floats.round_sig_figs(_DIGITS)))


def _guarded(text: pl.Series) -> pl.Series:
    """The text, with a `'` before any that a spreadsheet would run as a formula."""
    # Digits and letters sort outside these ranges, and comparing is far quicker than matching.
    may_be_formula = (text < "0") | ((text >= "=") & (text < "A"))
    if not may_be_formula.any():
        return text
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return ("'" + text).zip_with(is_formula, text).alias(text.name)


def _may_hide_a_formula(series: pl.Series) -> bool:
    """Whether it is categories that must be guarded as text. The others are written quicker as they are."""
    if not isinstance(series.dtype, pl.Categorical):
        return isinstance(series.dtype, pl.Enum)
    labels = series.dtype.categories.to_series()
    return not _guarded(labels).equals(labels)


def to_csv(frame: pl.DataFrame) -> Iterator[bytes]:
    """The frame as CSV, in pieces, so that a large table is never held twice."""
    header = _guarded(pl.Series(frame.columns, dtype=pl.String))

    as_text = [series.name for series in frame if _may_hide_a_formula(series)]

    def piece(start: int) -> bytes:
        rows = rounded(frame.slice(start, _ROWS_AT_A_TIME)).cast(dict.fromkeys(as_text, pl.String))
        columns = [_guarded(series) if series.dtype == pl.String else series for series in rows]
        named = pl.DataFrame([series.alias(name) for series, name in zip(columns, header, strict=True)])
        out = io.BytesIO()
        named.write_csv(out, include_header=start == 0)
        return out.getvalue()

    return in_threads(piece, range(0, max(frame.height, 1), _ROWS_AT_A_TIME))


def to_json(
    tables: Mapping[str, pl.DataFrame] | pl.DataFrame, about: Mapping[str, object] | None = None
) -> Iterator[bytes]:
    """An object of the tables and then `about`, or one table as a bare list of rows."""
    if isinstance(tables, pl.DataFrame):
        yield from _json_rows(tables)
    else:
        yield b"{"
        for index, (name, frame) in enumerate(tables.items()):
            if index:
                yield b","
            yield f"{json.dumps(name)}:".encode()
            yield from _json_rows(frame)
        if about is not None:
            yield b',"about":' + json.dumps(about, ensure_ascii=False, separators=(",", ":")).encode()
        yield b"}"
    yield b"\n"


def _json_rows(frame: pl.DataFrame) -> Iterator[bytes]:
    yield b"["
    for index, rows in enumerate(frame.iter_slices(_ROWS_AT_A_TIME)):
        if index:
            yield b","
        yield rounded(rows).write_json()[1:-1].encode()  # without the piece's own brackets
    yield b"]"


def write_files(files: Mapping[Path, Iterable[bytes]]) -> None:
    """Writes every file beside its target first, so that a failure leaves all the old ones."""
    drafts: dict[Path, Path] = {}
    new_folders: list[Path] = []
    try:
        for path, content in files.items():
            if _is_stream(path):
                with path.open("ab") as stream:
                    stream.writelines(content)
                continue
            target = Path(os.path.realpath(path))  # a symlink stays one
            for folder in reversed(target.parents):
                if not folder.exists():
                    folder.mkdir(exist_ok=True)
                    new_folders.append(folder)
            draft = target.with_name(f".bbcast-{os.urandom(6).hex()}.tmp")
            drafts[draft] = target
            _write_draft(draft, target, content)
        for draft, path in drafts.items():
            draft.replace(path)
        new_folders.clear()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise not_written(error, str(path)) from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()
        for folder in reversed(new_folders):
            with suppress(OSError):
                folder.rmdir()


def _is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, which is written into, never replaced."""
    if path.absolute().parent in (Path("/dev/fd"), Path("/proc/self/fd")):
        return True
    if str(path) in ("/dev/stdout", "/dev/stderr"):  # even when it leads to a file
        return True
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:  # any other error, such as a loop of links, is the caller's to report
        return False


def _write_draft(draft: Path, target: Path, content: Iterable[bytes]) -> None:
    with draft.open("xb") as file:
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        file.writelines(content)
        file.flush()
        os.fsync(file.fileno())
