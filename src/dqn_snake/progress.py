"""Progress: a bar on a terminal or in a notebook, and elsewhere a line every few seconds."""

import html
import sys
import time
from typing import Self

from tqdm import tqdm

from dqn_snake.streams import SafeStream, tell

_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"


class _Display:
    """Shows nothing. The others override what they show."""

    seconds_between = 0.5

    def show(self, done: float, note: str, line: str) -> None:
        pass

    def log(self, line: str) -> None:
        pass

    def close(self) -> None:
        pass


class _Lines(_Display):
    seconds_between = 5.0

    def show(self, done: float, note: str, line: str) -> None:
        tell(line)

    def log(self, line: str) -> None:
        tell(line)


class _TerminalBar(_Display):
    def __init__(self, label: str, total: float, done: float) -> None:
        self._bar = tqdm(
            desc=label,
            total=total,
            initial=done,
            file=SafeStream(sys.stderr),
            bar_format=_FORMAT,
            smoothing=0.02,
            mininterval=0,
            miniters=0,
            dynamic_ncols=True,
            leave=False,
        )

    def show(self, done: float, note: str, line: str) -> None:
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(done - self._bar.n)

    def log(self, line: str) -> None:
        self._bar.clear()
        tell(line)
        self._bar.refresh()

    def close(self) -> None:
        self._bar.close()


class _NotebookBar(_Display):
    """One output that changes in place. Unlike tqdm's, it needs no widgets."""

    def __init__(self, label: str, total: float, done: float) -> None:
        from IPython.display import DisplayHandle

        self._total, self._output = total, DisplayHandle()
        self._output.display(self._content(done, label), raw=True)

    def _content(self, done: float, line: str) -> dict[str, str]:
        bar = f'<progress value="{done}" max="{self._total}"></progress>'
        return {"text/plain": line, "text/html": f"<div>{bar} {html.escape(line)}</div>"}

    def show(self, done: float, note: str, line: str) -> None:
        self._output.update(self._content(done, line), raw=True)

    def close(self) -> None:
        self._output.update({"text/plain": "", "text/html": ""}, raw=True)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Progress:
    """Use it in a `with`. `reach` is cheap enough to call at every move."""

    def __init__(self, label: str, total: float, done: float = 0, shown: bool = True) -> None:
        self._label, self._total, self._first, self._note = label, total, done, ""
        self._started = self._last_shown = time.monotonic()
        if not shown:
            self._display = _Display()
        elif in_notebook():
            self._display = _NotebookBar(label, total, done)
        elif SafeStream(sys.stderr).isatty():
            self._display = _TerminalBar(label, total, done)
        else:
            self._display = _Lines()

    def describe(self, note: str) -> None:
        """Words to show beside the bar."""
        self._note = note

    def log(self, line: str) -> None:
        """A line that stays on a terminal or in a log. A notebook is spared it."""
        self._display.log(line)

    def reach(self, done: float) -> None:
        now = time.monotonic()
        if now - self._last_shown < self._display.seconds_between:
            return
        self._last_shown, done = now, min(done, self._total)
        line = tqdm.format_meter(
            done,
            self._total,
            now - self._started,
            prefix=self._label,
            bar_format=_FORMAT.replace("|{bar}|", ","),
            postfix=self._note,
            initial=self._first,
        )
        self._display.show(done, self._note, line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._display.close()
