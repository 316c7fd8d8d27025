"""Training speed beside another commit's, on that commit's default settings, in float32.

    python benchmarks/against_commit.py COMMIT [--threads 1 2]

Each side is a process of its own. Both skip the curriculum and warm up past a full replay buffer,
and are then timed in turns, so that a drift in the machine's speed touches both.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).parents[1]
WARM_UP_ROUNDS, TURNS, ROUNDS = 300, 21, 60

# It finds its way by the package's public name, since modules have moved between commits.
SIDE = """
import json, sys, time
from itertools import islice
import dqn_snake
from dqn_snake.settings import resolve, validated
runs = sys.modules[dqn_snake.train.__module__]
print(resolve().model_dump_json(), flush=True)
for line in sys.stdin:
    if line.startswith("{"):
        settings = validated(json.loads(line))
        trainer = runs.Trainer(settings, runs.task_for(settings, runs.load_plugin(None)))
        line = sys.argv[1]
    moves, began = trainer.moves, time.perf_counter()
    for _ in islice(trainer.rounds(), int(line)):
        pass
    print((trainer.moves - moves) / (time.perf_counter() - began), flush=True)
"""


def start(source: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", SIDE, str(WARM_UP_ROUNDS)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(source)},
        text=True,
    )


def ask(side: subprocess.Popen[str], line: object) -> float:
    print(line, file=side.stdin, flush=True)
    return float(side.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    arguments = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = ["git", "archive", "-o", scratch / "old.zip", arguments.commit, "src"]
        subprocess.run(archive, cwd=ROOT, check=True)
        with zipfile.ZipFile(scratch / "old.zip") as old:
            old.extractall(scratch)
        sides = [stack.enter_context(start(folder / "src")) for folder in (scratch, ROOT)]
        settings, _ = (json.loads(side.stdout.readline()) for side in sides)
        for threads in arguments.threads:
            changes = {"threads": threads, "precision": "float32", "curriculum_share": 0}
            for side in sides:
                ask(side, json.dumps(settings | changes))
            turns = [[ask(side, ROUNDS) for side in sides] for _ in range(TURNS)]
            theirs, ours = map(statistics.median, zip(*turns, strict=True))
            ratios = [now / then for then, now in turns]
            print(
                f"{threads} thread(s): {ours:,.0f} moves a second against {theirs:,.0f}; ratio "
                f"{statistics.median(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
