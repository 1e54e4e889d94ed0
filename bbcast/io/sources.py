"""Arguments to sources, and a source to its bytes."""

import io
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias, cast

import polars as pl

from bbcast.errors import BbcastError, UsageError
from bbcast.io.problems import Log
from bbcast.io.text import natural
from bbcast.settings.options import Input

MAX_BYTES = 10**9
DATA_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".parquet", ".dta", ".sav", ".zsav")
# A folder often holds these beside their exports, so it does not give them.
OTHER_SUFFIXES = (".txt", ".zip", ".ods", ".xlsm", ".xlsb")
_UNREAD_SUFFIXES = (".por", ".sas7bdat", ".xpt", ".rds", ".rdata", ".feather", ".7z", ".rar", ".zst")
_COMPRESSED = (".gz", ".bz2", ".xz")

Inputs: TypeAlias = "Input | Iterable[Input] | Mapping[str, Input]"


class Source(NamedTuple):
    name: str  # for messages
    label: str  # for a wave that has no label of its own
    content: Path | Any | None  # a file, a frame, or None for stdin
    labelled: bool = False  # the caller chose the label, so a wave column has no say
    from_folder: bool = False  # so its place among the sources says nothing of its place in time


def collected(inputs: Inputs) -> list[Input] | Mapping[str, Input]:
    """In a form that can be gone through twice, which a generator such as `Path.glob` cannot."""
    if isinstance(inputs, Mapping):
        return inputs
    if isinstance(inputs, str | os.PathLike) or is_frame(inputs) or not isinstance(inputs, Iterable):
        return [cast("Input", inputs)]
    return list(cast("Iterable[Input]", inputs))


def is_frame(given: object) -> bool:
    """Whether it is a polars or pandas frame, or any other table that gives an Arrow stream."""
    pandas = sys.modules.get("pandas")
    if isinstance(given, pl.DataFrame | pl.LazyFrame) or (pandas and isinstance(given, pandas.DataFrame)):
        return True
    is_one_column = hasattr(type(given), "dtype")  # such as a series of paths
    return hasattr(given, "__arrow_c_stream__") and not is_one_column


def find_sources(inputs: Inputs, log: Log) -> list[Source]:
    """Files, folders' data files, frames and stdin, each once. A mapping's keys are labels."""
    every = collected(inputs)
    if isinstance(every, Mapping):
        return [one_source(given, str(label), labelled=True) for label, given in every.items()]
    sources: dict[object, Source] = {}
    for position, given in enumerate(every, 1):
        folder = Path(given) if isinstance(given, str | os.PathLike) and given != "-" and os.path.isdir(given) else None
        for each in _data_files(folder, log) if folder else [given]:
            source = one_source(each, f"wave{position}")._replace(from_folder=folder is not None)
            identity = os.path.realpath(source.content) if isinstance(source.content, Path) else id(source.content)
            if sources.setdefault(identity, source) is not source:
                log.note(f"{source.name} was given twice and is read once.")
    if not sources:
        raise UsageError("no wave was given", "Name a file, a folder, or - for stdin")
    return list(sources.values())


def one_source(given: Input, label: str, labelled: bool = False) -> Source:
    """`label` serves where there is no file name to go by, or always if `labelled`."""
    if is_frame(given):
        return Source(f"the frame {label}", label, given, labelled)
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"a {type(given).__name__} cannot be read", "Give a path, or a polars, pandas or Arrow frame")
    if given in ("-", "/dev/stdin"):
        return Source("stdin", label if labelled else "stdin", None, labelled)
    path = Path(given)
    is_pipe = path.parent.name == "fd" and path.name.isdigit()
    name = os.fsencode(path).decode(errors="replace")
    return Source(name, label if labelled or is_pipe else _stem(Path(name).name), path, labelled)


def _stem(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    return _stem(stem) if suffix.lower() in (*DATA_SUFFIXES, *OTHER_SUFFIXES, *_COMPRESSED) else name


def data_suffix(name: str) -> str:
    """`.csv` for both `wave.CSV` and `wave.csv.gz`."""
    stem, suffix = os.path.splitext(name.lower())
    return os.path.splitext(stem)[1] if suffix in _COMPRESSED else suffix


def _data_files(folder: Path, log: Log) -> list[Path]:
    try:
        visible = [path for path in folder.iterdir() if not path.name.startswith((".", "~$")) and not path.is_dir()]
    except OSError as error:
        raise unreadable(str(folder), error) from None
    files = []
    for path in sorted(visible, key=lambda path: natural(path.name)):
        suffix = data_suffix(path.name)
        if suffix in DATA_SUFFIXES:
            files.append(path)
        elif suffix in (*OTHER_SUFFIXES, *_UNREAD_SUFFIXES) and not path.name.lower().startswith("readme"):
            log.warn(f"{path} was left out, since a folder gives only {', '.join(DATA_SUFFIXES)} files.")
    if not files:
        raise BbcastError("the folder has no data file", f"Save waves as {', '.join(DATA_SUFFIXES)}", str(folder))
    return files


def unreadable(name: str, error: OSError) -> BbcastError:
    return BbcastError((error.strerror or str(error)).lower(), "Check the path and its permissions", name)


def too_large(name: str) -> BbcastError:
    return BbcastError(
        f"the file holds over {MAX_BYTES / 1e9:g} GB unpacked",
        "Split it, or drop the columns that are not needed",
        name,
    )


def read_bytes(name: str, path: Path | None) -> bytes:
    """The whole content of a file or pipe, or of stdin for None."""
    try:
        if path is None:
            return _read_stdin(name)
        if path.stat().st_size > MAX_BYTES:
            raise too_large(name)
        with path.open("rb") as file:
            return file.read() if path.is_file() else _read_pipe(name, file)
    except IsADirectoryError:
        raise BbcastError("this is a folder", "Name one file in it", name) from None
    except OSError as error:
        raise unreadable(name, error) from None


def _read_stdin(name: str) -> bytes:
    if sys.stdin is None or sys.stdin.closed:
        raise BbcastError("it is closed", "Pipe the data in, or name a file", name)
    if not hasattr(sys.stdin, "buffer"):  # a notebook's or a test's stand-in
        return sys.stdin.read().encode()
    return _read_pipe(name, sys.stdin.buffer)


def _read_pipe(name: str, pipe: BinaryIO) -> bytes:
    held = io.BytesIO()
    while piece := pipe.read(1 << 20):
        held.write(piece)
        if held.tell() > MAX_BYTES:
            raise too_large(name)
    return held.getvalue()
