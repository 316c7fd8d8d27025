"""A trained network as one ONNX file: the environment's observation in, four Q-values out."""

import copy
import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.choices import by_action
from dqn_snake.dqn.hardware import plain_torch
from dqn_snake.envs.inputs import HEADINGS, for_four_actions
from dqn_snake.errors import import_extra
from dqn_snake.observations.shapes import input_shape

ONNX_FORMAT = 1
_OPSET = 18  # the oldest that PyTorch writes directly, for the widest choice of runtimes
_IR_VERSION = 8  # the one that came with that opset; older runtimes refuse a later number


class _FourActions(nn.Module):
    def __init__(self, agent: DQNAgent) -> None:
        super().__init__()
        self.network, self.turned = copy.deepcopy(agent.network), agent.observation.turned
        kind = self.network.architecture.network
        self.shape = input_shape(kind, agent.observation, agent.rules.board)
        headings = np.array([(heading,) for heading in range(4)], [("heading", np.int32)])
        turn_of_action = by_action(agent.observation, headings, np.tile(np.arange(3), (4, 1)))
        # [heading, turn x action]: 1 where the action makes that turn.
        spread = torch.eye(3)[turn_of_action].transpose(1, 2).flatten(1)
        self.spread = nn.Buffer(spread)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.turned:
            return self._q(inputs)
        view, heading = inputs[:, : -len(HEADINGS)], inputs[:, -len(HEADINGS) :]
        spread = (heading @ self.spread).unflatten(1, (3, 4))
        return (self._q(view)[:, :, None] * spread).sum(dim=1)

    def _q(self, inputs: Tensor) -> Tensor:
        return self.network.q_values(self.network(inputs.unflatten(1, self.shape))).T


def to_onnx(agent: DQNAgent) -> bytes:
    """The graph maps `inputs` [game, input] to `q` [game, action], for any number of games."""
    onnx = import_extra("onnx", "onnx")
    import_extra("onnxscript", "onnx")
    observation = for_four_actions(agent.observation)
    with _quiet_exporter(), plain_torch():
        program = torch.onnx.export(
            _FourActions(agent).eval(),
            (torch.zeros(5, *observation.shape(agent.rules.board)),),
            input_names=["inputs"],
            output_names=["q"],
            dynamic_shapes=({0: "games"},),
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    model.ir_version, graph = _IR_VERSION, model.graph
    # That version has no such notes, and they hold stack traces with the user's paths.
    nodes = [node for owner in (graph, *model.functions) for node in owner.node]
    for part in (graph, *nodes, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    onnx.helper.set_model_props(
        model,
        {
            "format": str(ONNX_FORMAT),
            "observation": observation.name,
            "observation_version": str(observation.version),
            "input_names": json.dumps(observation.input_names),
            "actions": "up,down,left,right",
            "board": str(agent.rules.board),
            "hunger_limit": str(agent.rules.hunger_limit),
        },
    )
    return model.SerializeToString()


@contextmanager
def _quiet_exporter() -> Iterator[None]:
    """It warns of PyTorch's own deprecations, and that torchvision is missing."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            yield
    finally:
        logger.setLevel(level)
