"""Arguments to sources, and a source to its bytes."""

import gzip
import io
import mmap
import os
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

import polars as pl

from bbcast.errors import BbcastError, UsageError
from bbcast.io.problems import Log
from bbcast.io.text import natural
from bbcast.settings.options import Input

MAX_BYTES = 10**9
DATA_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".parquet", ".dta", ".sav", ".zsav")
_SAFE_TO_HOLD = 1 << 27

Bytes: TypeAlias = bytes | mmap.mmap
Inputs: TypeAlias = "Input | Iterable[Input] | Mapping[str, Input]"


class Source(NamedTuple):
    name: str  # for messages
    label: str  # for a wave that has no label of its own
    content: Path | pl.DataFrame | None  # None is stdin
    labelled: bool = False  # the caller chose the label, so a wave column has no say
    from_folder: bool = False  # so its place among the sources says nothing of its place in time


def collected(inputs: Inputs) -> list[Input] | Mapping[str, Input]:
    """In a form that can be gone through twice, which a generator such as `Path.glob` cannot."""
    if isinstance(inputs, Mapping):
        return inputs
    return list(inputs) if isinstance(inputs, Iterable) and not isinstance(inputs, str | pl.DataFrame) else [inputs]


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
    if isinstance(given, pl.DataFrame):
        return Source(f"the frame {label}", label, given, labelled)
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"a {type(given).__name__} cannot be read", "Give a path or a polars DataFrame")
    if given in ("-", "/dev/stdin"):
        return Source("stdin", label if labelled else "stdin", None, labelled)
    path = Path(given)
    is_pipe = path.parent.name == "fd" and path.name.isdigit()
    name = os.fsencode(path).decode(errors="replace")
    return Source(name, label if labelled or is_pipe else _stem(Path(name).name), path, labelled)


def _stem(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    return _stem(stem) if suffix.lower() in (*DATA_SUFFIXES, ".gz", ".txt") else name


def _data_files(folder: Path, log: Log) -> list[Path]:
    try:
        visible = [path for path in folder.iterdir() if not path.name.startswith((".", "~$")) and not path.is_dir()]
    except OSError as error:
        raise unreadable(str(folder), error) from None
    files = []
    for path in sorted(visible, key=lambda path: natural(path.name)):
        name = path.name.lower().removesuffix(".gz")
        if name.endswith(DATA_SUFFIXES):
            files.append(path)
        elif name.endswith((".txt", ".zip", ".ods")) and not name.startswith("readme"):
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


def read_bytes(name: str, path: Path | None) -> Bytes:
    """The whole content, unzipped."""
    data: Bytes
    try:
        if path is None:
            data = _read_pipe(name, sys.stdin.buffer)
        elif path.stat().st_size > MAX_BYTES:
            raise too_large(name)
        else:
            with path.open("rb") as file:
                data = _read_file(file) if path.is_file() else _read_pipe(name, file)
    except OSError as error:
        raise unreadable(name, error) from None
    return _gunzip(name, data) if data[:2] == b"\x1f\x8b" else data


def _read_file(file: io.BufferedReader) -> Bytes:
    size = os.fstat(file.fileno()).st_size
    if size < 1 << 22 or sys.platform != "linux":
        return file.read()
    # Huge pages fill several times faster. Mapping the file itself would crash if it were rewritten meanwhile.
    room = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with suppress(OSError):
        room.madvise(mmap.MADV_HUGEPAGE)
    filled = file.readinto(room)
    return room if filled == size else room[:filled]


def _read_pipe(name: str, pipe: BinaryIO) -> bytes:
    held = io.BytesIO()
    while piece := pipe.read(1 << 20):
        if held.tell() + held.write(piece) > MAX_BYTES:
            raise too_large(name)
    return held.getvalue()


def _gunzip(name: str, packed: Bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            data = file.read(_SAFE_TO_HOLD)
            if len(data) < _SAFE_TO_HOLD:
                return data
            size = file.seek(MAX_BYTES + 1)  # measures it without holding it
            if size > MAX_BYTES:
                raise too_large(name)
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error):
        raise BbcastError("the gzip file is cut off or damaged", "Copy or export it again", name) from None
