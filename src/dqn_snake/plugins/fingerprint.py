"""A digest of functions that have no file, so that a run can tell when they have been changed.

It covers their code and the plain values, functions and classes that they refer to, but not the
cell or line that they stand in, which differs from one start of a notebook to the next.
"""

import dis
import hashlib
import inspect
from collections.abc import Iterator, Mapping
from functools import partial
from types import CodeType, FunctionType

import numpy as np

_PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic)


def fingerprint(functions: Mapping[str, object]) -> str:
    # The modules that the user writes in. A library's functions count by name alone.
    own = {"__main__"} | {
        getattr(getattr(function, "func", function), "__module__", "__main__")
        for function in functions.values()
    }
    facts = _Facts(own).of(sorted(functions.items()))
    return hashlib.sha256(repr(list(facts)).encode()).hexdigest()


class _Facts:
    def __init__(self, own_modules: set[str]) -> None:
        self._own = own_modules
        self._seen: set[object] = set()

    def of(self, value: object) -> Iterator[object]:
        if isinstance(value, _PLAIN):
            yield value
        elif isinstance(value, np.ndarray):
            yield value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        elif isinstance(value, set | frozenset):
            yield sorted(repr(list(self.of(item))) for item in value)
        else:
            for part in self._parts(value):
                yield from self.of(part)

    def _parts(self, value: object) -> list[object]:
        if isinstance(value, list | tuple):
            return list(value)
        if isinstance(value, dict):
            return list(value.items())
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names]
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        if not isinstance(value, FunctionType | type):
            own = type(value).__module__ in self._own and id(value) not in self._seen
            self._seen.add(id(value))
            return [type(value), getattr(value, "__dict__", None) if own else None]
        if value.__module__ not in self._own or value in self._seen:
            return [value.__name__]
        self._seen.add(value)
        if isinstance(value, type):
            wanted = (FunctionType, tuple, int, float)
            members = vars(value).items()
            return [*value.__bases__, *(m for m in members if _counts(*m, wanted))]
        used = [(name, value.__globals__.get(name)) for name in _names_in(value.__code__)]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, used]


def _counts(name: str, member: object, kinds: tuple[type, ...]) -> bool:
    """Python's own entries in a class, such as its first line's number, do not."""
    return isinstance(member, FunctionType if name.startswith("__") else kinds)


def _names_in(code: CodeType) -> Iterator[str]:
    """The globals that it reads."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
