"""`dqn-snake export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dqn_snake.errors import UserError
from dqn_snake.files import write_whole


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", metavar="AGENT", help="a run folder, a model file or champion")
    add("--out", type=Path, required=True, metavar="F.onnx", help="where to write")
    add("--plugin", metavar="FILE.py", help="for a model trained with one")
    add("--force", action="store_true", help="replace the file if it exists")


def run(arguments: Namespace) -> None:
    out: Path = arguments.out
    if out.suffix.lower() != ".onnx" or out.is_dir():
        raise UserError(f"--out must name a file that ends in .onnx, not {out}")
    if out.exists() and not arguments.force:
        raise UserError(f"{out} exists. Choose another name, or add --force to replace it.")

    from dqn_snake.dqn.agent import DQNAgent
    from dqn_snake.dqn.export import to_onnx
    from dqn_snake.evaluation.agents import load

    agent = load(arguments.agent, arguments.plugin)
    if not isinstance(agent, DQNAgent):
        raise UserError(
            f"{agent.name} has no network to export. Give a run folder, a model file or champion."
        )
    content = to_onnx(agent)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, content)
    print(f"{out}: takes the {agent.observation.name} observation, gives Q for the four actions")
