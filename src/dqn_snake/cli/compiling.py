"""Tells the user why the first run pauses."""

from contextlib import AbstractContextManager

from numba.core import event

from dqn_snake.streams import tell


class _Announcer(event.Listener):
    announced = False

    def on_start(self, _: event.Event) -> None:
        if not self.announced:
            self.announced = True
            tell("Compiling the game for this machine; later runs skip this...")

    def on_end(self, _: event.Event) -> None:
        pass


def announce_compilation() -> AbstractContextManager[object]:
    return event.install_listener("numba:compile", _Announcer())
