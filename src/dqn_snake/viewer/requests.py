"""Everything that a page may ask of the server. No request holds a path."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from dqn_snake.errors import UserError
from dqn_snake.game.position import Cell

Action = Literal[0, 1, 2, 3]
Count = Annotated[int, Field(ge=0, lt=2**31)]  # as the simulator holds it


class Describe(BaseModel):
    """What the command line named."""

    type: Literal["subject"]


class Start(BaseModel):
    """Begin a game: a record by its place in the file, or else an agent's.

    `agent` and `level` are names from the menus. What is left out is as the command line had it.
    """

    type: Literal["start"]
    agent: str | None = None
    level: str | None = None
    wrap: bool | None = None
    seed: str | int | None = None
    board: str | None = None
    snapshot: int | None = None
    record: int = 0


class More(BaseModel):
    """Play that game on, or the what-if that branches off it."""

    type: Literal["more"]
    count: int = Field(ge=1)
    branch: bool = False


class Steer(BaseModel):
    """Move the person's snake in a race. Without an action, the agent chooses."""

    type: Literal["steer"]
    action: Action | None


class AtPosition(BaseModel):
    """The page sends a position back, so the server keeps no history."""

    move: Count
    body: tuple[Cell, ...]
    food: Cell
    hunger: int
    walls: tuple[Cell, ...] = ()


class Think(AtPosition):
    """Judge a position, with the weights that made this move."""

    type: Literal["think"]


class Fork(AtPosition):
    """Begin a what-if at this position, with the weights that made move `since`."""

    type: Literal["fork"]
    score: Count
    since: Count
    action: Action | None = None  # forced, as its first move


class WriteLevel(BaseModel):
    """The text of a level file with these walls. The browser saves it."""

    type: Literal["level"]
    walls: tuple[Cell, ...]


class Progress(BaseModel):
    """The run's curves and snapshots."""

    type: Literal["progress"]


Request = Describe | Start | More | Steer | Think | Fork | WriteLevel | Progress
_PARSER: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def parse_request(message: str | bytes) -> Request:
    try:
        return _PARSER.validate_json(message)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(
            f"{'.'.join(map(str, first['loc'])) or 'request'}: {first['msg']}"
        ) from None
