"""`dqn-snake eval`"""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path

from dqn_snake.errors import UserError
from dqn_snake.files import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "agents",
        nargs="+",
        metavar="AGENT",
        help="a run folder or model, FILE.py:NAME, champion, cell-tree, cycle, greedy, random",
    )
    add("--board", metavar="WxH", help="default: a trained agent's own, else 16x16")
    add("--games", type=int, metavar="N", help="default: 1,000, or fewer above 16x16")
    add("--seed", type=int, default=0, metavar="N", help="picks the games (default: 0)")
    add("--json", action="store_true", help="print one JSON object for each agent")
    add("--record", type=Path, metavar="F.jsonl", help="write every game's record")
    add("--plot", type=Path, metavar="F.png", help="plot moves and losses by the snake's length")
    add("--plugin", metavar="FILE.py", help="the observation of a model trained with one")


def run(arguments: argparse.Namespace) -> None:
    for flag, suffixes in (("record", (".jsonl", ".json")), ("plot", (".png", ".svg"))):
        path = getattr(arguments, flag)
        if path and path.suffix.lower() not in suffixes:  # so that a slip overwrites no model
            raise UserError(
                f"--{flag} needs a name that ends in {' or '.join(suffixes)}, not {path}"
            )

    from dqn_snake.cli.table import results_table
    from dqn_snake.evaluation.agents import load
    from dqn_snake.evaluation.scoring import evaluate

    agents = [load(name, arguments.plugin) for name in dict.fromkeys(arguments.agents)]
    for agent in agents:
        agent.rules_on(arguments.board)  # refuse before the others have played
    results = []
    with ExitStack() as files:
        record = arguments.record and files.enter_context(replacing(arguments.record))
        plot = arguments.plot and files.enter_context(replacing(arguments.plot))
        for agent in agents:
            result = evaluate(
                agent,
                arguments.board,
                arguments.games,
                arguments.seed,
                record=record,
                progress=True,
            )
            results.append(result)
            if arguments.json:
                print(json.dumps(result.as_dict()), flush=True)
        if not arguments.json:
            print(results_table(results))
        if plot:
            from dqn_snake.evaluation.length_plot import length_figure

            length_figure(results).savefig(plot, format=arguments.plot.suffix[1:].lower(), dpi=100)
