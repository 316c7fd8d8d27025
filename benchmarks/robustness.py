"""What safety and scale cost: checkpoints, long runs, many games, and runs side by side.

python benchmarks/robustness.py checkpoint [KEY=VALUE]...
python benchmarks/robustness.py evaluation | together | memory [OPTIONS FOR eval OR train]
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

from train_command import run_measured

from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import parse_assignment, resolve
from dqn_snake.training.checkpoint import History
from dqn_snake.training.folder import RunFolder
from dqn_snake.training.recorder import CHECKPOINT_SECONDS, Recorder
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer


def checkpoint(scratch: Path, options: list[str]) -> None:
    """Rounds with and without a checkpoint, in turns, so that work in the background counts too."""
    settings = resolve("default", dict(map(parse_assignment, options)))
    trainer, folder = Trainer(settings, task_for(settings, Plugin())), RunFolder(scratch)
    with closing(Recorder(folder, trainer, History())) as recorder:

        def seconds(saving: bool) -> float:
            began = time.perf_counter()
            if saving:
                recorder.save_in_passing()
            for _round in islice(trainer.rounds(), 100):
                pass
            return time.perf_counter() - began

        for _round in islice(trainer.rounds(), 300):  # past a full buffer and a row of metrics
            recorder.after_round()
        cost = statistics.median(seconds(True) - seconds(False) for _turn in range(7))
    print(
        f"{trainer.learner.online.precision}: {folder.checkpoint.stat().st_size / 1e6:.0f} MB "
        f"in {cost:.2f} s, {cost / CHECKPOINT_SECONDS:.1%} of a run"
    )


def evaluation(_: Path, options: list[str]) -> None:
    words = ("eval", "champion", "--board=10x10", *options)
    (few, few_memory), (many, many_memory) = (
        run_measured(*words, f"--games={n}") for n in (1000, 10_000)
    )
    print(f"1,000 games: {few:.1f} s, {max(few_memory) / 1e6:.0f} MB")
    print(
        f"10,000 games: {many:.1f} s, {max(many_memory) / 1e6:.0f} MB; "
        f"{many / few:.1f} times as long"
    )


def together(scratch: Path, options: list[str]) -> None:
    def train(name: str) -> float:
        words = ("train", "--steps=2000000", "--set=eval_games=0", *options)
        return run_measured(*words, "--out", scratch / name)[0]

    in_sequence = train("a") + train("b")
    with ThreadPoolExecutor(2) as pool:
        at_once = max(pool.map(train, "cd"))
    print(f"in sequence {in_sequence:.1f} s, together {at_once:.1f} s: {at_once / in_sequence:.2f}")


def memory(scratch: Path, options: list[str]) -> None:
    steps = f"--steps={10 * resolve().steps}"
    _, used = run_measured("train", steps, "--set=eval_games=0", "--out", scratch / "run", *options)
    for tenth in range(10):
        part = used[tenth * len(used) // 10 : (tenth + 1) * len(used) // 10]
        print(
            f"tenth {tenth + 1}: median {statistics.median(part) / 1e6:.0f} MB, "
            f"peak {max(part) / 1e6:.0f} MB"
        )


def main() -> None:
    parts = {part.__name__: part for part in (checkpoint, evaluation, together, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[arguments.part](Path(scratch), options)


if __name__ == "__main__":
    main()
