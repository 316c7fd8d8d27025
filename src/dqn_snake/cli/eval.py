"""`dqn-snake eval`"""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path

from dqn_snake.cli.game_options import add_board_options, count
from dqn_snake.errors import UserError
from dqn_snake.file_kinds import check_replaceable
from dqn_snake.files import replacing
from dqn_snake.streams import tell

# For each flag that names a file to write: the kind of file, by its suffix.
_OUTPUTS = {
    "record": {".jsonl": "records", ".json": "records"},
    "plot": {".png": "png", ".svg": "svg"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "agents",
        nargs="+",
        metavar="AGENT",
        help="a run folder, a model file, FILE.py:NAME, or a built-in agent such as champion, "
        "cell-tree, cycle, greedy or random",
    )
    add_board_options(parser, "as the agents were trained")
    add("--start-length", type=count, metavar="N", help="default: as trained, else 3")
    add("--hunger-limit", type=count, metavar="N", help="default: as trained, else 4 x cells")
    add("--games", type=count, metavar="N", help="default: 1,000, or fewer above 16x16")
    add("--seed", type=count, default=0, metavar="N", help="picks the games (default: 0)")
    add("--threads", type=count, metavar="N", help="default: one for each core")
    add("--json", action="store_true", help="print one JSON object for each agent")
    add("--record", type=Path, metavar="F.jsonl", help="write every game's record")
    add("--lost-only", action="store_true", help="record only the games that were not won")
    add("--plot", type=Path, metavar="F.png", help="plot moves and losses by the snake's length")
    add("--force", action="store_true", help="let --record or --plot replace another kind of file")
    add("--plugin", metavar="FILE.py", help="for a model trained with one")


def run(arguments: argparse.Namespace) -> None:
    _check_outputs(arguments)

    from dqn_snake.evaluation.agents import load
    from dqn_snake.evaluation.common_rules import common_rules
    from dqn_snake.evaluation.scoring import score
    from dqn_snake.evaluation.table import results_table

    agents = [load(name, arguments.plugin) for name in dict.fromkeys(arguments.agents)]
    chosen = ("board", "level", "wrap", "start_length", "hunger_limit")
    rules = common_rules(agents, **{name: getattr(arguments, name) for name in chosen})
    if rules.unfillable:
        tell(rules.unfillable)
    results = []
    with ExitStack() as files:  # opened first, so that an unwritable place fails at once
        record = arguments.record and files.enter_context(replacing(arguments.record))
        plot = arguments.plot and files.enter_context(replacing(arguments.plot))
        for agent in agents:
            result = score(
                agent,
                rules,
                arguments.games,
                arguments.seed,
                record,
                arguments.lost_only,
                arguments.threads,
                progress=True,
            )
            results.append(result)
            if arguments.json:
                print(json.dumps(result.as_dict()), flush=True)
        if not arguments.json:
            print(results_table(results))
        if plot:
            from dqn_snake.evaluation.length_plot import length_plot

            plot.write(length_plot(results, arguments.plot.suffix[1:].lower()))


def _check_outputs(arguments: argparse.Namespace) -> None:
    if arguments.lost_only and not arguments.record:
        raise UserError("--lost-only chooses the games to record, so it needs --record")
    for flag, kinds in _OUTPUTS.items():
        if path := getattr(arguments, flag):
            if path.suffix.lower() not in kinds:
                raise UserError(
                    f"--{flag} needs a name that ends in {' or '.join(kinds)}, not {path}"
                )
            check_replaceable(path, kinds[path.suffix.lower()], arguments.force)
