"""model.safetensors: the weights, and all that is needed to play them."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dqn_snake.board import Rules
from dqn_snake.dqn import tensor_file
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.architecture import Architecture
from dqn_snake.dqn.building import build_network
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.hardware import plain_torch, seeded
from dqn_snake.dqn.network import QNetwork
from dqn_snake.errors import UserError
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.observations.shapes import input_shape
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings.definition import MAX_ATOMS, Widths

MODEL_FORMAT = 2


class _Note(BaseModel):
    """Format 1 lacks the fields that have defaults."""

    model_config = ConfigDict(allow_inf_nan=False)

    observation: str
    observation_version: int
    inputs: int = Field(ge=1, le=2**31)
    actions: int = Field(ge=3, le=4)
    hidden: Widths = Field(min_length=1, max_length=8)
    dueling: bool
    risk_weight: float = Field(ge=0)
    network: Literal["mlp", "conv", "plugin"] = Architecture.network  # type: ignore[assignment]
    channels: Widths = Field(Architecture.channels, min_length=1, max_length=32)
    noisy: bool = Architecture.noisy
    atoms: int = Field(Architecture.atoms, ge=0, le=MAX_ATOMS)
    lowest_atom: float = Architecture.lowest_atom
    highest_atom: float = Architecture.highest_atom
    board: str
    start_length: int
    hunger_limit: int
    level: str = Field("", pattern=r"^$|^random$|\n")  # the level itself, and never a file's name
    wrap: bool = False
    moves_trained: int


def encode_model(agent: DQNAgent, provenance: dict[str, Any] | None = None) -> bytes:
    """`provenance` is added to the agent's own."""
    note = _Note(
        observation=agent.observation.name,
        observation_version=agent.observation.version,
        **asdict(agent.network.architecture),
        board=str(agent.rules.board),
        start_length=agent.rules.start_length,
        hunger_limit=agent.rules.hunger_limit,
        level=agent.rules.level_spec,
        wrap=agent.rules.wrap,
        moves_trained=agent.moves_trained,
    )
    stored = note.model_dump() | agent.provenance | (provenance or {})
    return b"".join(tensor_file.encode("model", MODEL_FORMAT, agent.network.state_dict(), stored))


def load_model(path: Path, plugin: Plugin, name: str) -> DQNAgent:
    with plain_torch():
        weights, stored = tensor_file.read(path, "model", MODEL_FORMAT)
        try:
            note = _Note.model_validate(stored)
            rules = Rules.of(
                note.board, note.start_length, note.hunger_limit, note.level, note.wrap
            )
        except ValidationError as error:
            problem = error.errors()[0]
            raise UserError(
                f"{path} has damaged metadata: {problem['loc'][0]}: {problem['msg']}"
            ) from None
        except UserError as error:
            raise UserError(f"{path} has damaged metadata: {error}") from None
        observation = _observation(path, note, plugin)
        shape = input_shape(note.network, observation, rules.board)
        network = _network(path, note, weights, shape, plugin)
    provenance = {key: stored[key] for key in stored.keys() - {*_Note.model_fields, "format"}}
    agent = DQNAgent(network, observation, rules, note.moves_trained, name, provenance)
    agent.check(rules)
    return agent


def _network(
    path: Path,
    note: _Note,
    weights: dict[str, torch.Tensor],
    shape: tuple[int, ...],
    plugin: Plugin,
) -> QNetwork:
    architecture = Architecture(**{f.name: getattr(note, f.name) for f in fields(Architecture)})
    if note.network != "plugin":
        with torch.device("meta"):  # no memory is spent on what the metadata merely claims
            claimed = build_network(architecture, shape)
        _check_weights(claimed, weights, f"{path} is at odds with its own metadata")
    elif plugin.network is None:
        raise UserError(_needs_plugin(path, "network"))
    with seeded(0):  # which leaves the caller's random numbers alone
        network = build_network(architecture, shape, plugin.network)
    _check_weights(network, weights, f"{path} does not fit the network of {plugin.name}")
    network.load_state_dict(weights)
    for key, weight in network.named_parameters():
        if not weight.isfinite().all():
            raise UserError(f"{path} is damaged: {key} holds NaN or an infinity")
    return network.eval().requires_grad_(False)


def _check_weights(network: QNetwork, weights: dict[str, torch.Tensor], fault: str) -> None:
    own = network.state_dict()
    for key in sorted(own.keys() | weights.keys()):
        if (wanted := _form(own.get(key))) != (found := _form(weights.get(key))):
            raise UserError(f"{fault}: {key} should be {wanted}, but is {found}")


def _needs_plugin(path: Path, part: str) -> str:
    return (
        f"{path} was trained with a plugin's {part}: give that file with --plugin "
        "(plugin= in Python)"
    )


def _form(tensor: torch.Tensor | None) -> str:
    return "absent" if tensor is None else f"{tensor.dtype}{list(tensor.shape)}"


def _observation(path: Path, note: _Note, plugin: Plugin) -> Observation:
    if note.observation == "plugin":
        if plugin.observation is None:
            raise UserError(_needs_plugin(path, "observation"))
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
    if note.actions != choice_count(observation) or (
        note.network == "conv" and observation.name != "grid"
    ):
        raise UserError(
            f"{path} is at odds with its own metadata: {observation.name} does not suit "
            f"a {note.network} network of {note.actions} actions"
        )
    return observation
