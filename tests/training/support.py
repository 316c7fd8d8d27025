"""Runs that take a second."""

import signal

import dqn_snake
from dqn_snake.training import recorder
from dqn_snake.training.folder import RunFolder

# Every part that has state: two threads, priorities, rewinds, a curriculum and a ring that wraps.
SMALL = {
    "board": "6x6",
    "steps": 4000,
    "games": 8,
    "moves_per_update": 2,
    "batch_size": 16,
    "hidden": 16,
    "replay_size": 1000,
    "learning_starts": 100,
    "prioritized": True,
    "rewind": 0.5,
    "eval_games": 0,
}
FLAGS = [f"--set={key}={value}" for key, value in SMALL.items()]


def train(out, preset=None, **changes):
    return dqn_snake.train(preset, out, progress=False, **SMALL | changes)


def resume(path, **changes):
    return dqn_snake.train(resume=path, progress=False, **changes)


def results(path, plugin=None):
    weights = dqn_snake.load(path, plugin).network.state_dict()
    rows = [row | {"seconds": None} for row in RunFolder(path).metrics()]
    snapshots = [moves for moves, _ in RunFolder(path).snapshots()]
    return {name: weight.numpy().tobytes() for name, weight in weights.items()}, rows, snapshots


def interrupt_at(monkeypatch, moves, number=signal.SIGINT):
    after_round = recorder.Recorder.after_round

    def interrupting(self):
        if self.trainer.moves in moves:
            signal.raise_signal(number)
        return after_round(self)

    monkeypatch.setattr(recorder.Recorder, "after_round", interrupting)
