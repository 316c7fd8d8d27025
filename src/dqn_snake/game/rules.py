"""The rules of Snake, for one game held in one NumPy record.

A cell is (x, y) from the top left. The snake starts in the middle row, heading right. Each move
takes the head one cell up, down, left or right; choosing the way back goes straight on. One food
lies on a cell drawn uniformly from the free ones, and eating it adds a cell to the snake. The
head may enter the cell that the tail leaves on the same move. A game ends when the head meets a
wall or the body, after `hunger_limit` moves in a row without food, or when the board is full.
"""

from typing import Any, TypeAlias

import numpy as np

from dqn_snake.board import MAX_SIDE
from dqn_snake.game.compiled import inline

UP, DOWN, LEFT, RIGHT = range(4)
LETTERS = "UDLR"
DX = np.array([0, 0, -1, 1])
DY = np.array([-1, 1, 0, 0])
OPPOSITE = np.array([DOWN, UP, RIGHT, LEFT])
# TURNS[heading] holds the actions that turn left, go straight and turn right.
TURNS = np.array([[LEFT, UP, RIGHT], [RIGHT, DOWN, LEFT], [DOWN, LEFT, UP], [UP, RIGHT, DOWN]])

PLAYING, WALL, BODY, STARVED, WON = range(5)
OUTCOMES = {WON: "won", WALL: "wall", BODY: "body", STARVED: "starved"}

TRAIL = MAX_SIDE * MAX_SIDE
NO_FOOD = -1

GAME = np.dtype(
    [
        ("stream", np.uint64),  # the key of this game's food stream
        ("width", np.int32),
        ("height", np.int32),
        ("hunger_limit", np.int32),
        ("head_x", np.int32),
        ("head_y", np.int32),
        ("heading", np.int32),
        ("food_x", np.int32),
        ("food_y", np.int32),
        ("length", np.int32),
        ("score", np.int32),
        ("hunger", np.int32),
        ("moves", np.int32),
        ("outcome", np.int32),
        ("ate", np.int32),  # 1 if the last move ate
        ("clock", np.int32),  # how many cells the head has entered
        ("start_length", np.int32),
        # The clock when the head last entered [y, x]. The body is the `length` newest cells,
        # so a move never has to erase the tail.
        ("entered", np.int32, (MAX_SIDE, MAX_SIDE)),
        ("trail", np.int8, (TRAIL, 2)),  # a ring of the cells entered, as (x, y), by clock
    ],
    align=True,
)
Game: TypeAlias = Any  # one record of GAME; inside a kernel its fields are attributes


@inline
def mix(key: np.uint64, value: int) -> np.uint64:
    """Hash a value into a key, with SplitMix64's finaliser."""
    bits = key + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def on_board(game: Game, x: int, y: int) -> bool:
    return (x >= 0) & (x < game.width) & (y >= 0) & (y < game.height)


@inline
def wait(game: Game, x: int, y: int) -> int:
    """Moves until the body leaves a cell: 0 if it is free, 1 at the tail, `length` at the head."""
    return max(game.entered[np.uint64(y), np.uint64(x)] - (game.clock - game.length), 0)


@inline
def segment(game: Game, index: int) -> tuple[int, int]:
    """The body's cell `index` places behind the head."""
    slot = (game.clock - index) & (TRAIL - 1)
    return game.trail[slot, 0], game.trail[slot, 1]


@inline
def direction(game: Game, action: int) -> int:
    """The way that an action really takes the head."""
    return game.heading if action == OPPOSITE[game.heading] else action


@inline
def collision(game: Game, x: int, y: int) -> int:
    """WALL or BODY if moving the head into the cell would end the game, else PLAYING."""
    if not on_board(game, x, y):
        return WALL
    return BODY if wait(game, x, y) > 1 else PLAYING


@inline
def crashes(game: Game, action: int) -> bool:
    heading = direction(game, action)
    return collision(game, game.head_x + DX[heading], game.head_y + DY[heading]) != PLAYING


@inline
def enter(game: Game, x: int, y: int) -> None:
    game.clock += 1
    game.head_x, game.head_y = x, y
    game.entered[np.uint64(y), np.uint64(x)] = game.clock
    slot = game.clock & (TRAIL - 1)
    game.trail[slot, 0], game.trail[slot, 1] = x, y


@inline
def clear(game: Game) -> None:
    for y in range(game.height):
        for x in range(game.width):
            game.entered[y, x] = 0
    game.clock = game.score = game.hunger = game.moves = game.ate = 0
    game.outcome = PLAYING


@inline
def place_food(game: Game) -> None:
    """Draw cells until one is free.

    Each food has draws of its own, so two agents on one game meet the same food whenever its
    cell is free for both.
    """
    key = mix(game.stream, game.score)
    attempt = 0
    while True:
        cell = np.int64(mix(key, attempt) % np.uint64(game.width * game.height))
        x, y = cell % game.width, cell // game.width
        if wait(game, int(x), int(y)) == 0:
            game.food_x, game.food_y = x, y
            return
        attempt += 1


@inline
def start(game: Game) -> None:
    """Begin a game whose stream, size, start length and hunger limit are set."""
    clear(game)
    game.length, game.heading = game.start_length, RIGHT
    head_x = max(game.width // 2, game.length - 1)
    for x in range(head_x - game.length + 1, head_x + 1):
        enter(game, x, game.height // 2)
    place_food(game)


@inline
def move(game: Game, action: int) -> None:
    """Play one move. A crash leaves the body where it was."""
    heading = direction(game, action)
    x, y = game.head_x + DX[heading], game.head_y + DY[heading]
    game.moves += 1
    game.ate = 0
    game.outcome = collision(game, x, y)
    if game.outcome != PLAYING:
        return
    game.heading = heading
    enter(game, x, y)
    if (x == game.food_x) & (y == game.food_y):
        game.ate, game.hunger = 1, 0
        game.length += 1
        game.score += 1
        if game.length == game.width * game.height:
            game.outcome = WON
            game.food_x = game.food_y = NO_FOOD
        else:
            place_food(game)
    else:
        game.hunger += 1
        if game.hunger >= game.hunger_limit:
            game.outcome = STARVED
