"""Printing that cannot fail, so that a closed pipe or a narrow encoding costs no work."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

# How a write says that nobody is reading. Windows says EINVAL for a closed pipe.
_NO_READER = (errno.EPIPE, errno.EBADF, errno.EINVAL, errno.EIO)


class SafeStream:
    """A text stream that escapes what it cannot encode, and drops what it cannot write."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self.failure: OSError | None = None  # of text that somebody wanted, as on a full disk

    def write(self, text: str) -> int:
        if self._stream is not None:
            with self._forgiving(self._stream):
                try:
                    self._stream.write(text)
                except UnicodeEncodeError:
                    encoding = self._stream.encoding
                    self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def flush(self) -> None:
        if self._stream is not None:
            with self._forgiving(self._stream):
                self._stream.flush()

    def isatty(self) -> bool:
        with suppress(ValueError):
            return self._stream is not None and self._stream.isatty()
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _forgiving(self, stream: TextIO) -> Iterator[None]:
        try:
            yield
        except ValueError:  # the stream is closed
            pass
        except OSError as error:
            if error.errno not in _NO_READER:
                self.failure = error
            # Python would try the unwritten text again as it exits, and change the exit code.
            with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def safe_streams() -> Iterator[SafeStream]:
    """Make every `print` in the block safe. Gives the standard output."""
    # A closed standard descriptor would be given to the next file opened, and a library's
    # messages would then land in that file.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    output, messages = SafeStream(sys.stdout), SafeStream(sys.stderr)
    with redirect_stdout(output), redirect_stderr(messages):
        try:
            yield output
        finally:
            output.flush()
            messages.flush()


def tell(message: str) -> None:
    """One line on standard error."""
    print(message, file=SafeStream(sys.stderr), flush=True)
