"""A convolutional network over the `grid` planes. Its weights fit a board of any size."""

from dataclasses import replace
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from dqn_snake.crew import Crew
from dqn_snake.dqn.architecture import Architecture
from dqn_snake.dqn.choices import TURN_OF_ACTION
from dqn_snake.dqn.network import QNetwork, dense_layers
from dqn_snake.game.rules import DX, DY
from dqn_snake.observations.grid import WALL_VALUE

_STEPS = list(zip(DY.tolist(), DX.tolist(), strict=True))  # of the four actions, as (dy, dx)
_PLANES, _PLACES, _SCALARS = 8, 8, 6
_SOON = 4  # moves, within which a cell counts as about to be free


class ConvQNetwork(QNetwork):
    """Turns the board so that the snake faces up, and so learns each shape once, not four times."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(replace(architecture, actions=3), ConvTrunk(architecture))
        self.architecture = architecture
        self.turn_of_action = nn.Buffer(torch.tensor(TURN_OF_ACTION), persistent=False)

    def forward(self, planes: Tensor, crew: Crew | None = None) -> Tensor:
        heading = heading_of(planes)
        by_turn = super().forward(facing_up(planes, heading))
        return by_turn.gather(1, self.turn_of_action[heading].T.expand(by_turn.shape[0], 4, -1))


def heading_of(planes: Tensor) -> Tensor:
    """The way from the neck to the head. The neck is the newest body cell beside the head."""
    body, head = planes[:, 0], planes[:, 1]
    behind = [(body.roll(step, (1, 2)) * head).sum(dim=(1, 2)) for step in _STEPS]
    return torch.stack(behind).argmax(dim=0)


def facing_up(planes: Tensor, heading: Tensor) -> Tensor:
    """The planes, walled in to a square and turned so that the heading is up."""
    height, width = planes.shape[2:]
    margins = (0, max(height - width, 0), 0, max(width - height, 0))
    square = torch.cat(
        [pad(planes[:, :1], margins, value=WALL_VALUE), pad(planes[:, 1:], margins)], 1
    )
    cells = torch.arange(square.shape[2] ** 2, device=planes.device).view(square.shape[2:])
    # For a heading of up, down, left and right: which cell each cell of the result comes from.
    sources = torch.stack([cells, cells.flip(0, 1), cells.T.flip(1), cells.T.flip(0)]).flatten(1)
    return square.flatten(2).gather(2, sources[heading, None].expand(-1, 4, -1)).view_as(square)


class ConvTrunk(nn.Module):
    """Residual 3x3 layers, read at a few places of the board, and then dense layers."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        channels = architecture.channels
        self.layers = nn.ModuleList(
            nn.Conv2d(a, b, 3, padding=1) for a, b in pairwise((_PLANES, *channels))
        )
        widths = (_PLACES * channels[-1] + _SCALARS, *architecture.hidden)
        self.dense = dense_layers(widths, architecture.noisy)

    def forward(self, planes: Tensor) -> Tensor:
        body, head, food, hunger = planes.float().unbind(dim=1)
        floor, taken = (body > WALL_VALUE).float(), (body > 0).float()
        cells, length = _total(floor), _total(taken)
        age = body * taken
        soon = (1 - (age * length - 1) / _SOON).clamp(0, 1) * taken
        # Counted from the board's own edge, so that walls laid round it change nothing.
        x = floor.amax(dim=1, keepdim=True).cumsum(dim=2)
        y = floor.amax(dim=2, keepdim=True).cumsum(dim=1)
        inputs = (floor, taken, age, soon, head, food, floor * (x % 2), floor * (y % 2))

        features = torch.stack(inputs, dim=3).permute(0, 3, 1, 2)  # channels last is quickest
        for layer in self.layers:
            # Times the floor, so that a wall looks just like the zeros beyond the edge.
            change, kept = layer(features).relu_(), layer.in_channels == layer.out_channels
            features = features.addcmul(change, floor[:, None]) if kept else change * floor[:, None]

        # The head, its left, ahead and right, the food, the tail's end, the free cells, and all.
        framed = pad(head, (1, 1, 1, 1))
        beside = (framed[:, 1:-1, 2:], framed[:, 2:, 1:-1], framed[:, 1:-1, :-2])
        free = floor - taken
        means = (soon / _SOON, free / _total(free).clamp(min=1), floor / cells)
        places = torch.stack((head, *beside, food, *means), dim=1)
        read = places.flatten(2) @ features.permute(0, 2, 3, 1).flatten(1, 2)

        to_food = torch.cat([_total((food - head) * axis) for axis in (x, y)], dim=1)
        scalars = (to_food / 8, to_food.sign(), length / cells, _total(hunger * head))
        return self.dense(torch.cat([part.flatten(1) for part in (read, *scalars)], dim=1))


def _total(plane: Tensor) -> Tensor:
    return plane.sum(dim=(1, 2), keepdim=True)
