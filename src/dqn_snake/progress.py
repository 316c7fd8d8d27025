"""Progress on standard error: a bar on a terminal, and a plain line every few seconds elsewhere."""

import sys
import time
from typing import Self

from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 5.0
_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"


class Progress:
    def __init__(self, label: str, total: int, done: int = 0, shown: bool = True) -> None:
        self._label, self._total, self._first, self._note = label, total, done, ""
        self._lines = shown and not sys.stderr.isatty()
        self._started = self._last_line = time.monotonic()
        self._bar = tqdm(
            desc=label,
            total=total,
            initial=done,
            disable=self._lines or not shown,
            bar_format=_FORMAT,
            smoothing=0.02,
            mininterval=0.5,
            miniters=0,
            dynamic_ncols=True,
            leave=False,
        )

    def describe(self, note: str) -> None:
        self._note = note
        self._bar.set_postfix_str(note, refresh=False)

    def reach(self, done: int) -> None:
        done, now = min(done, self._total), time.monotonic()
        self._bar.update(done - self._bar.n)
        if self._lines and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            line = tqdm.format_meter(
                done,
                self._total,
                now - self._started,
                prefix=self._label,
                bar_format=_FORMAT.replace("|{bar}|", ","),
                postfix=self._note,
                initial=self._first,
            )
            print(line, file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
