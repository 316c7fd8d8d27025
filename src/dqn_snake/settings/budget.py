"""The settings that a preset derives from the rules and the length of the run."""

from collections.abc import Mapping
from typing import Any

from dqn_snake.board import Board
from dqn_snake.settings.definition import Settings
from dqn_snake.settings.presets import FOR_RULES, FOR_SHORT_RUNS, PRESETS, SCALING, Scaling

_USUAL_CELLS = 256
_MOST_GROWTH = 2  # a board with more than so many times the usual cells is huge
_FEWEST_CELLS = 36  # smaller boards get this one's budget
# With fewer updates than the first, a run halves its games once. It goes on to reach the second.
_UPDATES, _FEWEST_UPDATES = 7_000, 1_500
_FEW_GAMES, _FEWEST_GAMES = 256, 64
_LEAST_N = 6  # with shorter returns, a very short run often starves


def derived(preset: str, board: Board, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """The preset's values for this board. Some follow the `chosen` steps, games and rules."""
    own = dict(PRESETS[preset])
    for key, changes in FOR_RULES.get(preset, {}).items():
        own |= changes if chosen.get(key) else {}
    usual = Settings(**own)
    # Big boards have slower moves and far longer games, so presets ask for fewer of both.
    growth = max(board.cells / _USUAL_CELLS, 1)
    values: dict[str, Any] = {
        "steps": round(usual.steps / growth),
        "eval_games": max(2, round(usual.eval_games / growth**2)),
        "first_board_scales": list(usual.first_board_scales),
        "board_scales": list(usual.board_scales),
    }
    fitted = preset in SCALING
    if fitted and growth > _MOST_GROWTH and usual.observation != "grid":
        values |= _for_huge_board(usual, growth)
    if usual.middle_share:
        values |= _early_boards(usual, board)
    if fitted and (share := max(board.cells, _FEWEST_CELLS) / usual.rules.board.cells) < 1:
        values["steps"] = int(round(usual.steps * share ** SCALING[preset].exponent, -5))
    steps = chosen.get("steps", values["steps"])
    values["learning_starts"] = min(usual.learning_starts, steps // 4)
    if fitted:
        short = FOR_SHORT_RUNS.get(preset, {})
        if steps < usual.steps * SCALING[preset].return_share:
            usual = usual.model_copy(update=short)
        values |= {key: getattr(usual, key) for key in short}
        values |= _round_for(usual, steps, chosen) | _caution_for(usual, steps, SCALING[preset])
    return values


def _for_huge_board(usual: Settings, growth: float) -> dict[str, Any]:
    """No game on it would end in time, so most games are on boards of the usual size."""

    def shrunk(scales: tuple[float, ...]) -> list[float]:
        return [round(scale / growth**0.5, 3) for scale in scales]

    return {
        "steps": usual.steps // _MOST_GROWTH,
        "first_board_scales": shrunk(usual.first_board_scales),
        "board_scales": [*shrunk((*usual.board_scales, _MOST_GROWTH**0.5)), 1.0],
    }


def _early_boards(usual: Settings, board: Board) -> dict[str, list[float]]:
    """Lanes are found and kept on boards of certain sizes, whichever board comes last."""
    growth = board.cells / _USUAL_CELLS
    return {
        key: [min(round(scale / growth**0.5, 3), 1.0) for scale in getattr(usual, key)]
        for key in ("first_board_scales", "middle_board_scales")
    }


def _caution_for(usual: Settings, steps: int, scaling: Scaling) -> dict[str, float]:
    """A short run has a rough risk head and noisy long returns. Trusting them, it would starve."""
    share = steps / usual.steps
    return {
        "risk_weight": max(round(usual.risk_weight * min(share / scaling.risk_share, 1), 1), 0.1),
        "n_step": max(round(usual.n_step * min(share / scaling.return_share, 1) ** 0.5), _LEAST_N),
    }


def _round_for(usual: Settings, steps: int, chosen: Mapping[str, Any]) -> dict[str, int]:
    """Fewer moves between updates, and a smaller batch to match."""
    if "games" in chosen:  # a round of the user's own making is left alone
        return {}
    games, moves = usual.games, usual.moves_per_update
    if games * moves * _UPDATES > steps and games > _FEW_GAMES:
        games //= 2
    while games * moves * _FEWEST_UPDATES > steps and (moves > 1 or games >= 2 * _FEWEST_GAMES):
        games, moves = (games, moves - 1) if moves > 1 else (games // 2, 1)
    batch_size = min(usual.batch_size, 1 << (games * moves).bit_length())
    return {"games": games, "moves_per_update": moves, "batch_size": batch_size}
