"""The one way that this package compiles a function with Numba."""

import hashlib
import re
import uuid
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.misc.appdirs import user_cache_dir

F = TypeVar("F", bound=Callable[..., Any])

# Kernels write into arrays that the caller owns. Without Numba's runtime they cannot allocate,
# and in return pay for no reference counting.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_SOURCES = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (dqn_snake[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_CONFIG: Any = numba.config


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached if a disk allows."""
    source = Path(function.__code__.co_filename)
    if not source.is_file() or (folder := _cache_setting(source.parent)) is None:
        return cast(F, numba.njit(**_OPTIONS)(function))
    # Numba's cache misses an edit to a callee or a constant in another file, but keys on this name.
    function.__qualname__ += f"_{source_digest(source)}"
    before, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, folder
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        _CONFIG.CACHE_DIR = before


def inline(function: F) -> F:
    """Compile a helper that only kernels call."""
    wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(forceinline=True, **wrappers, **_OPTIONS)(function))


@cache
def source_digest(source: Path) -> str:
    """Of a file, and of every file of this package that it imports, directly or not."""
    files, digest = [source], hashlib.sha256()
    for file in files:
        text, imported = _read(file)
        digest.update(text)
        files += [other for other in imported if other not in files]
    return digest.hexdigest()[:8]


@cache
def _read(source: Path) -> tuple[bytes, list[Path]]:
    text, candidates = source.read_bytes(), []
    for module, names in _IMPORT.findall(text.decode()):
        path = _SOURCES.joinpath(*module.split("."))
        if path.is_dir():
            candidates += [path / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))]
        else:
            candidates.append(path.with_suffix(".py"))
    return text, [file for file in dict.fromkeys(candidates) if file.is_file()]


@cache
def _cache_setting(package: Path) -> str | None:
    """A value for Numba's CACHE_DIR that works: "" is beside the source. None if there is none.

    Left to choose, Numba raises if no folder is writable, and on Windows hangs at the first one
    that is not (numba#8755).
    """
    if _CONFIG.CACHE_DIR and _is_writable(Path(_CONFIG.CACHE_DIR)):
        return _CONFIG.CACHE_DIR
    if _is_writable(package / "__pycache__"):
        return ""
    users = Path(user_cache_dir("numba", appauthor=False))
    return str(users) if users.is_absolute() and _is_writable(users) else None


def _is_writable(folder: Path) -> bool:
    probe = folder / f"{uuid.uuid4().hex}.probe"  # not by tempfile, which is what hangs
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True
