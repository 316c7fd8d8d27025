"""`dqn-snake solve`: the exact values of a tiny board, and how three methods approach them."""

import argparse
from collections.abc import Sequence
from functools import partial
from itertools import count, product
from pathlib import Path

from dqn_snake.cli import game_options
from dqn_snake.errors import UserError, check_range
from dqn_snake.progress import Progress
from dqn_snake.streams import tell

_MAX_SEEDS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--board", default="3x3", metavar="WxH", help="at most 16 cells (default %(default)s)")
    add("--out", metavar="DIR", help="for the figure and tables (default: a new one under runs)")
    add("--gamma", type=float, default=0.95, help="the discount (default %(default)s)")
    add(
        "--steps",
        type=game_options.count,
        default=160_000,
        metavar="N",
        help="moves a run (default %(default)s)",
    )
    add(
        "--seeds",
        type=game_options.count,
        default=3,
        metavar="N",
        help="runs a method (default %(default)s)",
    )


def run(arguments: argparse.Namespace) -> None:
    from dqn_snake.tabular.snake import tiny_rules, tiny_snake

    board = tiny_rules(arguments.board).board
    check_range("--seeds", arguments.seeds, 1, _MAX_SEEDS)

    from dqn_snake.studies.exact import METHODS, Distance, Solution, approach, recipe
    from dqn_snake.studies.exact_report import FILES, over_seeds, report_files

    settings = [
        recipe(gamma=arguments.gamma, steps=arguments.steps, seed=seed)
        for seed in range(arguments.seeds)
    ]
    folder = _folder(arguments.out, f"solve-{board}", FILES)
    tell(f"Listing the states of {board}...")
    solution = Solution(tiny_snake(board), arguments.gamma)
    best = solution.distance(solution.q).start_value
    print(f"{board} has {len(solution.snake.numbers):,} states.", end=" ")
    print(
        f"With gamma {arguments.gamma}, perfect play earns {best:.3f} from the start.", flush=True
    )

    methods: dict[str, list[dict[int, Distance]]] = {method: [] for method in METHODS}
    with Progress("Learning", len(METHODS) * len(settings)) as bar:
        for done, (method, one) in enumerate(product(METHODS, settings)):
            bar.describe(f"{method}, seed {one.seed}")
            report = partial(lambda done, share: bar.reach(done + share), done)
            methods[method].append(approach(solution, method, one, report))
    for name, content in report_files(solution, methods).items():
        with (folder / name).open("xb") as file:
            file.write(content)

    print(f"{'':<12}{'error':>8}{'bias':>8}{'earns':>8}")
    for method, runs in methods.items():
        error, bias, earns = (over_seeds(runs, f, max(runs[0])).mean for f in Distance._fields)
        print(f"{method:<12}{error:8.3f}{bias:+8.3f}{earns:8.3f}")
    print(f"Figure and tables: {folder}")


def _folder(out: str | None, stem: str, files: Sequence[str]) -> Path:
    """A folder that holds none of these files."""

    def taken(folder: Path) -> list[Path]:
        return [folder / name for name in files if (folder / name).exists()]

    if out is None:
        names = (Path("runs", stem if n == 1 else f"{stem}-{n}") for n in count(1))
        folder = next(name for name in names if not taken(name))
    elif existing := taken(folder := Path(out).expanduser()):
        raise UserError(f"{existing[0]} exists; move it, or choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
