"""The share of a round that threads cannot divide, and the speed-up that this predicts.

    python benchmarks/serial_share.py [--preset NAME] [--cores 8]

It needs py-spy (`pip install py-spy`), which samples a run on one thread twice: once for all its
time, and once for the time that it holds the GIL.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path

from threads import warm_trainer

ROUNDS = 400
# Jobs of `Crew.map` whose work is divided by rows, or by games, among any number of threads.
DIVIDED = {"forward", "pass_back", "sum_over_states", "observe"}


def sampled_rounds(trainer) -> None:
    for _ in islice(trainer.rounds(), ROUNDS):
        pass


def samples(preset: str, *options: str) -> Counter[str]:
    """How many samples fell in each kind of work."""
    with tempfile.TemporaryDirectory() as folder:
        stacks = Path(folder, "stacks.txt")
        spy = ["py-spy", "record", "--format=raw", "--nolineno", "--rate=500", "-o", stacks]
        child = [sys.executable, __file__, "--child", "--preset", preset]
        subprocess.run([*spy, *options, "--", *child], stdout=subprocess.DEVNULL, check=False)
        lines = [line.rpartition(" ") for line in stacks.read_text().splitlines()]
    counts: Counter[str] = Counter()
    for stack, _, count in lines:
        if "sampled_rounds" in stack:
            counts[kind_of(stack.split(";"))] += int(count)
    return counts


def kind_of(frames: list[str]) -> str:
    names = [frame.split()[0].rpartition(".")[2] for frame in frames if "<listcomp>" not in frame]
    if any(caller == "map" and job in DIVIDED for caller, job in pairwise(names)):
        return "divided"
    return "learning" if "_learn" in names else "playing" if "_play" in names else "between"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--preset", default="default")
    parser.add_argument("--cores", type=int, default=8)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return sampled_rounds(warm_trainer(arguments.preset, {"threads": 1}))
    every, held = samples(arguments.preset), samples(arguments.preset, "--gil")
    share = {kind: count / every.total() for kind, count in every.items()}
    serial = (held.total() - held["between"] + every["between"]) / every.total()
    chain = max(share["learning"], share["playing"]) + share.get("between", 0)
    print(f"{every.total():,} samples")
    print(f"Divided among all threads: {share['divided']:.0%}")
    print(f"The rest of learning: {share['learning']:.0%}; of playing: {share['playing']:.0%}")
    for name, part in {
        "Holds the GIL, or lies between rounds": serial,
        "Longest rest": chain,
    }.items():
        speed_up = 1 / (part + (1 - part) / arguments.cores)
        print(
            f"{name}: {part:.0%}. Amdahl's law predicts {speed_up:.1f} on {arguments.cores} cores"
        )


if __name__ == "__main__":
    main()
