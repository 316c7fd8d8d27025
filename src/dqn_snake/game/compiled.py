"""The one way that this package compiles a function with Numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def _digest_of_shared_kernels() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    compiled = [text for text in sources if b"@inline" in text or b"@intrinsic" in text]
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:8]


_DIGEST = _digest_of_shared_kernels()
# Kernels write into arrays that the caller owns. Without Numba's runtime they cannot allocate,
# and in return pay for no reference counting.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    # Numba's cache misses an edit to a callee in another file, but it does key on this name.
    function.__qualname__ += f"_{_DIGEST}"
    return cast(F, numba.njit(cache=True, **_OPTIONS)(function))


def inline(function: F) -> F:
    """Compile a helper that only kernels call."""
    wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(forceinline=True, **wrappers, **_OPTIONS)(function))
