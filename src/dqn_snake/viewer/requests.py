"""Everything that a page may ask of the server."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from dqn_snake.errors import UserError
from dqn_snake.game.position import Cell


class Describe(BaseModel):
    """What the command line named."""

    type: Literal["subject"]


class Start(BaseModel):
    """Begin a game: a record by its place in the file, or else an agent's."""

    type: Literal["start"]
    seed: int = 0
    board: str | None = None
    snapshot: int | None = None
    record: int = 0


class More(BaseModel):
    """Play that game on."""

    type: Literal["more"]
    count: int = Field(ge=1)


class Steer(BaseModel):
    """Move the person's snake in a race. Without an action, the agent chooses."""

    type: Literal["steer"]
    action: Literal[0, 1, 2, 3] | None


class Think(BaseModel):
    """Judge a position. The page sends it back, so the server keeps no history."""

    type: Literal["think"]
    move: int = Field(ge=0)
    body: tuple[Cell, ...]
    food: Cell
    hunger: int


class Progress(BaseModel):
    """The run's curves and snapshots."""

    type: Literal["progress"]


Request = Describe | Start | More | Steer | Think | Progress
_PARSER: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def parse_request(message: str | bytes) -> Request:
    try:
        return _PARSER.validate_json(message)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(
            f"{'.'.join(map(str, first['loc'])) or 'request'}: {first['msg']}"
        ) from None
