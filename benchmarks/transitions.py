"""How long do a million recorded moves take to become arrays? By CPU time, reading included."""

import argparse
import tempfile
import time
from pathlib import Path

import dqn_snake
from dqn_snake.envs.transitions import transitions

GAMES = 61  # of cycle on 16x16, at about 16,200 moves each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("observations", nargs="*", default=["classic", "regions"])
    observations = parser.parse_args().observations
    with tempfile.TemporaryDirectory() as folder:
        warm_up, games = Path(folder, "warm-up.jsonl"), Path(folder, "games.jsonl")
        dqn_snake.evaluate("cycle", "4x4", games=2, record=warm_up)
        dqn_snake.evaluate("cycle", games=GAMES, record=games)
        for observation in observations:
            transitions(warm_up, observation)
            start = time.process_time()
            data = transitions(games, observation)
            seconds, size = time.process_time() - start, data.observations.nbytes / 1e9
            print(f"{observation}: {data} in {seconds:.1f} s, {size:.2f} GB")
            del data


if __name__ == "__main__":
    main()
