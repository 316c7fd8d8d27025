"""The one definition of the settings. The TOML file, `--set`, the help and the docs come from it.

The defaults here are the textbook agent's; `presets` says how the others differ.
"""

import re
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from dqn_snake.board import MAX_HUNGER_LIMIT, MAX_SEED, MAX_SIDE, Board, Rules
from dqn_snake.cores import physical_cores
from dqn_snake.game.level import read_level
from dqn_snake.settings.board_mix import as_text, parse_mix

MAX_EVALUATION_GAMES = 1_000_000
MAX_ATOMS = 1024
MOST_USEFUL_THREADS = 8


def _setting(default: Any, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, int | float) else value


def _level_spec(level: Any) -> str:
    """A run holds the level itself, so that its file may go."""
    found = read_level(level)
    return found.spec if found else ""


_rules = lru_cache(maxsize=64)(Rules.of)  # reading a level takes milliseconds
LevelSpec = Annotated[str, BeforeValidator(_level_spec)]
BoardName = Annotated[str, BeforeValidator(lambda board: str(Board.parse(board)))]
Widths = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], BeforeValidator(_listed)]
Scales = Annotated[tuple[Annotated[float, Field(gt=0, le=2)], ...], BeforeValidator(_listed)]
_REWARD = {"ge": -1e6, "le": 1e6}
_SHARE = {"ge": 0, "le": 1}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # The run
    seed: int = _setting(0, "Seeds the weights, exploration and food.", ge=0, le=MAX_SEED)
    steps: int = _setting(7_000_000, "Game moves to train for.", ge=1, le=10**12)
    threads: int = _setting(
        1,
        f"0 is one for each core, up to {MOST_USEFUL_THREADS}. Any number gives the same weights.",
        ge=0,
        le=64,
    )
    device: str = _setting("cpu", "Where the network learns: cpu, cuda or cuda:N.")
    precision: Literal["auto", "float32", "bfloat16"] = _setting(
        "float32",
        "Of the hidden layers in training. auto takes bfloat16 if the CPU has it built in.",
    )
    eval_games: int = _setting(
        200, "Games in the final evaluation; 0 skips it.", ge=0, le=MAX_EVALUATION_GAMES
    )
    tensorboard: bool = _setting(False, "Also log the metrics for TensorBoard.")

    # The game
    board: BoardName = _setting("16x16", "The board to train for, 3x3 to 64x64.")
    level: LevelSpec = _setting(
        "", "The walls: a built-in level, a level file, or its rows. Empty is the open board."
    )
    wrap: bool = _setting(False, "A move off one edge enters at the opposite one.")
    start_length: int = _setting(3, "The snake's first length.", ge=2, le=MAX_SIDE)
    hunger_limit: int = _setting(
        0, "Moves without food that starve the snake; 0 is 4 x cells.", ge=0, le=MAX_HUNGER_LIMIT
    )
    observation: Literal["classic", "regions", "regions2", "raw", "grid", "plugin"] = _setting(
        "classic", "The network's inputs. A plugin that defines observe sets plugin."
    )
    reward: Literal["built-in", "plugin"] = _setting(
        "built-in", "Where rewards come from. A plugin that defines reward sets plugin."
    )
    reward_food: float = _setting(1.0, "Reward for eating.", **_REWARD)
    reward_death: float = _setting(-1.0, "Reward for crashing or starving.", **_REWARD)
    reward_win: float = _setting(
        1.0, "Reward for filling the board, on top of the food.", **_REWARD
    )
    reward_move: float = _setting(0.0, "Reward added to every move.", **_REWARD)
    reward_stranded: float = _setting(
        0.0, "Reward on every move for each stranded cell, times the board's fill.", **_REWARD
    )
    reward_scale: float = _setting(
        1.0, "Multiplies every reward, to keep Q-values near 1.", gt=0, le=1e6
    )

    # The network
    network: Literal["mlp", "conv", "plugin"] = _setting(
        "mlp", "Dense layers, or convolutions over grid. A plugin that defines network sets plugin."
    )
    hidden: Widths = _setting((64, 16), "Widths of the dense layers.", min_length=1, max_length=8)
    channels: Widths = _setting(
        (16, 16, 16), "Widths of the 3x3 layers of conv.", min_length=1, max_length=32
    )
    dueling: bool = _setting(False, "Split Q into a value and advantages.")
    risk_weight: float = _setting(
        0.0,
        "Above 0, a second head learns the chance of dying, and play maximises Q - this x risk.",
        ge=0,
        le=1e6,
    )
    first_risk_share: float = _setting(
        1.0,
        "The share of risk_weight that training starts with. It grows as the learning rate falls.",
        ge=0.001,
        le=1,
    )
    risk_bias: float = _setting(
        0.0, "The logit of that chance before training: 0 is a half, -7 is 0.1%.", ge=-30, le=30
    )
    noisy: bool = _setting(False, "Dense layers explore with learned noise on their weights.")
    atoms: int = _setting(
        0, "Learn the chances of so many returns; 0 is a plain Q.", ge=0, le=MAX_ATOMS
    )
    lowest_atom: float = _setting(-1.0, "The least of those returns, once scaled.", **_REWARD)
    highest_atom: float = _setting(5.0, "The greatest of them.", **_REWARD)

    # Targets
    loss: Literal["squared", "huber", "plugin"] = _setting(
        "squared", "Of a plain Q against its target. A plugin that defines loss sets plugin."
    )
    double: bool = _setting(False, "The online network picks the next move; the target values it.")
    gamma: float = _setting(0.95, "Discount of the rewards.", **_SHARE)
    risk_gamma: float = _setting(0.997, "Discount of the chance of dying.", **_SHARE)
    n_step: int = _setting(1, "Moves in a return, cut short at a random move.", ge=1, le=1024)
    action_gap: float = _setting(
        0.0, "Advantage learning: widens the gaps between moves by 1 / (1 - this).", ge=0, le=0.99
    )
    target_interval: int = _setting(100, "Updates between copies to the target.", ge=1, le=10**9)
    mask_fatal: bool = _setting(
        False, "In training only: never play a crash by choice, and teach its outcome directly."
    )
    fatal_weight: float = _setting(0.2, "Weight of that teaching in the loss.", gt=0, le=100)

    # Learning
    games: int = _setting(256, "Games at once.", ge=1, le=16_384)
    moves_per_update: int = _setting(1, "Moves in each game between two updates.", ge=1, le=1024)
    batch_size: int = _setting(512, "Moves in an update.", ge=1, le=65_536)
    replay_size: int = _setting(500_000, "Moves in the replay buffer.", ge=2, le=100_000_000)
    learning_starts: int = _setting(5_000, "Moves before the first update.", ge=0, le=10**9)
    optimizer: Literal["adam", "soap"] = _setting(
        "adam", "soap is Adam in a basis where the gradient's parts are uncorrelated."
    )
    learning_rate: float = _setting(2e-3, "The optimiser's step size.", gt=0, le=1)
    decay_share: float = _setting(
        0.5, "The last share of the run, over which the learning rate falls to 0.", **_SHARE
    )
    prioritized: bool = _setting(False, "Replay moves with large errors more often.")
    priority_exponent: float = _setting(0.6, "A move's odds are its error to this power.", **_SHARE)
    importance_start: float = _setting(
        0.4, "The importance weights' exponent, which rises from this to 1.", **_SHARE
    )

    # Exploration
    epsilon_start: float = _setting(1.0, "The first chance of a random move.", **_SHARE)
    epsilon_end: float = _setting(0.005, "The last chance of a random move.", **_SHARE)
    epsilon_share: float = _setting(0.1, "The share of the run over which it falls.", **_SHARE)
    epsilon_spread: float = _setting(
        1.0, "Games' epsilons spread on a log scale, down to epsilon over this.", ge=1, le=1e6
    )
    value_noise: float = _setting(0.0, "Scale of Gumbel noise on the moves' values.", ge=0, le=1e6)
    rewind: float = _setting(
        0.0, "Chance that a finished game goes on from a few foods earlier.", ge=0, le=0.95
    )

    # Curriculum
    board_scales: Scales = _setting(
        (1.0,), "The games' boards, as multiples of the board's sides.", min_length=1, max_length=64
    )
    board_mix: Annotated[str, BeforeValidator(as_text)] = _setting(
        "",
        "Boards in place of board_scales, such as 3*16x16, 5-9, 8-12 wrap, 16 random.",
        max_length=1000,
    )
    short_starts: float = _setting(
        0.0, "The share of the games that start with a shorter snake, down to one cell.", **_SHARE
    )
    opening_share: float = _setting(
        0.0, "The share of the games at once that start again after a dozen foods.", **_SHARE
    )
    first_board_scales: Scales = _setting(
        (1.0,), "As board_scales, at the start of the curriculum.", min_length=1, max_length=64
    )
    middle_board_scales: Scales = _setting(
        (1.0,), "As board_scales, in the middle of the curriculum.", min_length=1, max_length=64
    )
    middle_share: float = _setting(
        0.0, "The share of the curriculum that stays on those boards; 0 skips them.", **_SHARE
    )
    first_horizon: float = _setting(
        1.0, "At the start, 1 / (1 - gamma) is this share of its value.", gt=0, le=1
    )
    curriculum_share: float = _setting(
        0.0, "The share of the run over which boards and horizon grow to their values.", **_SHARE
    )

    @property
    def rules(self) -> Rules:
        return _rules(
            self.board, self.start_length, self.hunger_limit or None, self.level, self.wrap
        )

    @property
    def every_board_scale(self) -> set[float]:
        return {*self.first_board_scales, *self.middle_board_scales, *self.board_scales}

    @property
    def thread_count(self) -> int:
        return self.threads or min(physical_cores(), MOST_USEFUL_THREADS)

    @property
    def round_moves(self) -> int:
        """The moves of all the games between two updates."""
        return self.games * self.moves_per_update

    @property
    def moves_before_learning(self) -> int:
        return max(-(-self.learning_starts // self.round_moves), 1) * self.round_moves

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(r"cpu|cuda(:\d{1,2})?", device):
            raise ValueError(
                "only cpu and NVIDIA's cuda or cuda:N are supported; on a Mac, use cpu"
            )
        return device

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_true_as_one(cls, value: Any, info: ValidationInfo) -> Any:
        if (
            isinstance(value, bool)
            and cls.model_fields[str(info.field_name)].annotation is not bool
        ):
            raise ValueError("this setting is not a switch")
        return value

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        _ = self.rules
        if self.replay_size < (needed := self.games * (self.n_step + 1)):
            raise ValueError(f"replay_size must be at least games x (n_step + 1), {needed:,}")
        if self.steps <= self.moves_before_learning:
            raise ValueError(
                f"steps ({self.steps:,}) must be more than learning_starts rounded up to whole "
                f"rounds of games ({self.moves_before_learning:,}), or nothing is learned"
            )
        if self.observation == "grid" and max(self.every_board_scale) > 1:
            raise ValueError(
                "the grid observation has the board's size, so board_scales, "
                "first_board_scales and middle_board_scales must be at most 1"
            )
        if parse_mix(self.board_mix) and self.observation == "grid":
            raise ValueError("the grid observation has the board's size, so it takes no board_mix")
        if self.network == "conv" and self.observation != "grid":
            raise ValueError("network conv needs observation grid, as in the preset cnn")
        if self.atoms == 1 or self.lowest_atom >= self.highest_atom:
            raise ValueError("atoms must be 0, or 2 and more from lowest_atom up to highest_atom")
        if self.atoms and self.loss != "squared":
            raise ValueError(
                f"with atoms the loss compares distributions, so loss {self.loss} needs atoms = 0"
            )
        return self
