"""Time `dqn-snake train` as a user runs it, then score each seed's agent on fresh games.

    python benchmarks/train_command.py --out DIR [--seeds 0 1 2] [-- OPTIONS FOR train]

DIR gets each run folder and its game records. Run it on an idle machine, with the kernels compiled.
"""

import argparse
import contextlib
import subprocess
import sys
import time
from pathlib import Path

import psutil

import dqn_snake
from dqn_snake.evaluation.table import results_table

PUBLISHED_SEED = 2027  # no setting or checkpoint was chosen on these games


def run_measured(*words: object) -> tuple[float, list[int]]:
    """A command's seconds, and its resident memory every tenth of a second."""
    began, memory = time.perf_counter(), []
    command = [sys.executable, "-m", "dqn_snake", *map(str, words)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory.append(process.memory_info().rss)
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - began, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_args()
    for seed in arguments.seeds:
        folder = arguments.out / f"seed-{seed}"
        seconds, memory = run_measured("train", "--seed", seed, "--out", folder, *arguments.options)
        stored = sum(path.stat().st_size for path in folder.rglob("*"))
        print(
            f"seed {seed}: {seconds:.0f} s, peak {max(memory) / 1e9:.2f} GB, "
            f"{stored / 1e6:.1f} MB stored"
        )
        record = folder.with_suffix(".jsonl")
        result = dqn_snake.evaluate(
            folder, games=arguments.games, seed=PUBLISHED_SEED, record=record
        )
        print(results_table([result]), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
