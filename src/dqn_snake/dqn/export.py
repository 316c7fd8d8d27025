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
from dqn_snake.envs.inputs import HEADINGS, for_four_actions
from dqn_snake.errors import import_extra

ONNX_FORMAT = 1
_OPSET = 18  # the oldest that PyTorch writes directly, for the widest choice of runtimes


class _FourActions(nn.Module):
    def __init__(self, agent: DQNAgent) -> None:
        super().__init__()
        self.network, self.turned = copy.deepcopy(agent.network), agent.observation.turned
        headings = np.array([(heading,) for heading in range(4)], [("heading", np.int32)])
        turn_of_action = by_action(agent.observation, headings, np.tile(np.arange(3), (4, 1)))
        # [heading, turn x action]: 1 where the action makes that turn.
        spread = torch.eye(3)[turn_of_action].transpose(1, 2).flatten(1)
        self.spread = nn.Buffer(spread)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.turned:
            return self._worth(inputs)
        view, heading = inputs[:, : -len(HEADINGS)], inputs[:, -len(HEADINGS) :]
        spread = (heading @ self.spread).unflatten(1, (3, 4))
        return (self._worth(view)[:, :, None] * spread).sum(dim=1)

    def _worth(self, inputs: Tensor) -> Tensor:
        return self.network.worth(self.network(inputs)).T


def to_onnx(agent: DQNAgent) -> bytes:
    """The graph maps `inputs` [game, input] to `q` [game, action], for any number of games."""
    onnx = import_extra("onnx", "onnx")
    import_extra("onnxscript", "onnx")
    observation = for_four_actions(agent.observation)
    with _quiet_exporter():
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
    for node in model.graph.node:
        node.ClearField("metadata_props")  # stack traces, with the paths of the user's machine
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
