"""Runs the user's own Python, and reports its faults by file and line."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from dqn_snake.errors import UserError


class PickledByValue:
    """Takes the user's functions and classes along, since a copy may be unable to import them."""

    def __getstate__(self) -> bytes:
        return cloudpickle.dumps(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(cloudpickle.loads(state))


class UserFunction(PickledByValue):
    """One of a plugin's functions, under the name that the docs give it."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self.function, self.name = function, name

    def __call__(self, *arguments: object) -> Any:
        with blame(self.function, self.name):
            result = self.function(*arguments)
        if result is None:
            raise UserError(f"{self.place}: {self.name} returned None. Is `return` missing?")
        return result

    @property
    def place(self) -> str:
        return where(self.function)

    def mistake(self, wanted: str) -> UserError:
        return UserError(f"{self.place}: {self.name} must return {wanted}")


def import_file(path: str | Path) -> ModuleType:
    """Run a Python file as a new module. Like a script, it can import the files beside it."""
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise UserError(f"there is no Python file {path}")
    if file.suffix.lower() != ".py":
        raise UserError(f"{path} is not a Python file: its name must end in .py")
    # Not named after the file, which may be called random.py.
    module = ModuleType(f"dqn_snake_user_{hashlib.sha256(bytes(file)).hexdigest()[:12]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    cloudpickle.register_pickle_by_value(module)  # no other process can import that name
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    source = file.read_bytes()
    with blame(str(file), f"loading {file.name}"):
        # Compiled afresh: Python's bytecode cache misses an edit made within the same second.
        exec(compile(source, str(file), "exec"), vars(module))
    return module


@contextmanager
def blame(culprit: Callable[..., object] | str, doing: str) -> Iterator[None]:
    """Turn an exception into a UserError that points into a user's function or file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        detail = error.msg if isinstance(error, SyntaxError) else str(error)
        raised = f"{type(error).__name__}: {detail}".removesuffix(": ")
        raise UserError(f"{_place_of(error, culprit)}: {doing} raised {raised}") from error


def where(function: Callable[..., object]) -> str:
    """The file and line where a function is defined."""
    code = _code_of(function)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(function)


def _code_of(function: Callable[..., object]) -> CodeType | None:
    inner = inspect.unwrap(getattr(function, "func", function))  # through partial and decorators
    method = inner.__init__ if inspect.isclass(inner) else type(inner).__call__
    return getattr(inner, "__code__", None) or getattr(method, "__code__", None)


def _place_of(error: BaseException, culprit: Callable[..., object] | str) -> str:
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return f"{error.filename}, line {error.lineno}"
    file = culprit if isinstance(culprit, str) else getattr(_code_of(culprit), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    if frames:
        return f"{file}, line {frames[-1].lineno}"
    return culprit if isinstance(culprit, str) else where(culprit)
