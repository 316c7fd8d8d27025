"""model.safetensors: the weights, and all that is needed to play them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dqn_snake.board import Rules
from dqn_snake.dqn import tensor_file
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.network import Architecture, QNetwork
from dqn_snake.errors import UserError
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings.definition import Widths

MODEL_FORMAT = 1


class _Note(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    observation: str
    observation_version: int
    inputs: int = Field(ge=1, le=2**31)
    actions: int = Field(ge=3, le=4)
    hidden: Widths = Field(max_length=8)
    dueling: bool
    risk_weight: float = Field(ge=0)
    board: str
    start_length: int
    hunger_limit: int
    moves_trained: int


def encode_model(agent: DQNAgent, provenance: dict[str, Any]) -> bytes:
    """`provenance` says how the weights were made. Playing does not need it."""
    note = _Note(
        observation=agent.observation.name,
        observation_version=agent.observation.version,
        **asdict(agent.network.architecture),
        board=str(agent.rules.board),
        start_length=agent.rules.start_length,
        hunger_limit=agent.rules.hunger_limit,
        moves_trained=agent.moves_trained,
    )
    weights = agent.network.state_dict()
    pieces = tensor_file.encode("model", MODEL_FORMAT, weights, note.model_dump() | provenance)
    return b"".join(pieces)


def load_model(path: Path, plugin: Plugin, name: str) -> DQNAgent:
    weights, fields = tensor_file.read(path, "model", MODEL_FORMAT)
    try:
        note = _Note.model_validate(fields)
        rules = Rules.of(note.board, note.start_length, note.hunger_limit)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(
            f"{path} has damaged metadata: {problem['loc'][0]}: {problem['msg']}"
        ) from None
    except UserError as error:
        raise UserError(f"{path} has damaged metadata: {error}") from None
    observation = _observation(path, note, plugin)
    if note.actions != choice_count(observation):
        raise UserError(
            f"{path} is at odds with its own metadata: "
            f"{note.actions} actions do not suit {observation.name}"
        )
    architecture = Architecture(
        note.inputs, note.actions, note.hidden, note.dueling, note.risk_weight
    )
    with torch.device("meta"):  # no memory is spent on what the metadata merely claims
        network = QNetwork(architecture)
    for key in sorted(network.state_dict().keys() | weights.keys()):
        wanted, found = _form(network.state_dict().get(key)), _form(weights.get(key))
        if wanted != found:
            raise UserError(
                f"{path} is at odds with its own metadata: {key} should be {wanted}, but is {found}"
            )
        if not weights[key].isfinite().all():
            raise UserError(f"{path} is damaged: {key} holds NaN or an infinity")
    network.load_state_dict(weights, assign=True)
    agent = DQNAgent(
        network.eval().requires_grad_(False), observation, rules, note.moves_trained, name
    )
    agent.check(rules)
    return agent


def _form(tensor: torch.Tensor | None) -> str:
    return "absent" if tensor is None else f"{tensor.dtype}{list(tensor.shape)}"


def _observation(path: Path, note: _Note, plugin: Plugin) -> Observation:
    if note.observation == "plugin":
        if plugin.observation is None:
            raise UserError(
                f"{path} was trained on a plugin's observation: give that file with --plugin "
                "(plugin= in Python)"
            )
        observation = plugin.observation
    elif note.observation in OBSERVATIONS:
        observation = OBSERVATIONS[note.observation]
    else:
        raise UserError(
            f"{path} needs the observation {note.observation!r}, which this release lacks"
        )
    if observation.version != note.observation_version:
        raise UserError(
            f"{path} needs version {note.observation_version} of the {observation.name} "
            f"observation, not version {observation.version}"
        )
    return observation
