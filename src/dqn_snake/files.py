"""Writing a file so that it is whole or untouched, whenever the program stops."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PARTIAL = ".partial"

_LITTER = (".ds_store", ".localized", ".directory", "thumbs.db", "desktop.ini")
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class FileInUse(PermissionError):
    """The folder can be written, but this file cannot be replaced, as when Excel has it open."""


def is_litter(path: Path) -> bool:
    """Is this a file that a system's file manager drops into folders unasked?"""
    return path.name.lower() in _LITTER or path.name.startswith("._")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only if the block ends well."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            partial.replace(path)
        except PermissionError as error:
            if not os.access(path.parent, os.W_OK):
                raise
            cause = "it is protected, or open in another program"
            raise FileInUse(error.errno, cause, str(path)) from None
    except OSError as error:
        # The block may do other things than write here, and their errors are not this file's.
        if error.filename == str(partial) or (not error.filename and error.errno in _OUT_OF_ROOM):
            raise type(error)(error.errno, _cause(error, path.parent), str(path)) from None
        raise
    finally:
        with suppress(OSError):  # or this would hide the first error
            partial.unlink()


def write_whole(path: Path, *pieces: bytes | memoryview) -> None:
    with replacing(path) as file:
        file.writelines(pieces)


def explain(error: OSError) -> str:
    """The error as a message, without Python's number and quotes."""
    return f"{error.filename}: {error.strerror}" if error.filename else str(error)


def _cause(error: OSError, folder: Path) -> str | None:
    if isinstance(error, FileNotFoundError | NotADirectoryError) and not folder.is_dir():
        return f"there is no folder {folder}"
    if isinstance(error, PermissionError) and not os.access(folder, os.W_OK):
        return f"the folder {folder} is read-only"
    return error.strerror
