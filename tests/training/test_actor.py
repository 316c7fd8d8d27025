"""Rewinds, the mix of boards and exploration do in a run what their settings say."""

import re
from collections import Counter

import numpy as np
import pytest

from dqn_snake import UserError
from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.rules import PLAYING
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import Settings, resolve
from dqn_snake.solvers import CellTree
from dqn_snake.training.curriculum import training_rules
from dqn_snake.training.rewinder import Rewinder
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer


def trainer_of(**changes):
    settings = Settings(**{"games": 300, "hidden": 8, "replay_size": 60_000} | changes)
    return Trainer(settings, task_for(settings, Plugin()))


def test_a_rewind_goes_back_a_few_foods_to_a_position_of_that_game_with_new_food_to_come():
    games = simulator.new_games(Rules.of("6x6"), 0, range(200))
    rewinder, seen = Rewinder(games, 0.75), [set() for _ in games]
    while len(live := np.flatnonzero(games["outcome"] == PLAYING)):
        for slot, position in zip(live, simulator.to_positions(games[live]), strict=True):
            seen[slot].add(position)
        actions = np.zeros(len(games), np.int64)
        actions[live] = CellTree().choose(games[live])
        simulator.step(games, actions)
        rewinder.mark()
    streams = games["stream"].copy()
    restarted = rewinder.rewind(np.arange(200), np.random.default_rng(0))
    back = np.setdiff1d(range(200), restarted)
    assert (
        len(back) == pytest.approx(150, abs=20) and (np.flatnonzero(rewinder.rewound) == back).all()
    )
    assert set(games["score"][back].tolist()) == {24, 30}  # a win is 33
    assert all(p in seen[s] for s, p in zip(back, simulator.to_positions(games[back]), strict=True))
    assert (games["stream"] != streams).tolist() == rewinder.rewound.tolist()


def test_opening_slots_start_again_after_a_dozen_foods_and_keep_their_future():
    trainer = trainer_of(games=4, opening_share=0.5, board="8x8", rewind=0.5)
    actor, games = trainer.actor, trainer.actor.games
    now = trainer.schedule.at(0)._replace(epsilon=0)
    games["score"] = 11
    actor.play(now)
    games["score"] = 12
    actor.play(now)
    assert games["moves"].tolist() == [0, 0, 2, 2] and actor.stats.games == 0
    batch = trainer.replay.batch(np.arange(8), now.discounting._replace(n_step=5))
    assert batch.weight.tolist() == [1, 1, 1, 1, 0, 0, 1, 1]
    assert batch.discount[0, :4].tolist() == pytest.approx([0.95] * 2 + [0.95**2] * 2)


def test_rewound_games_stay_out_of_the_metrics():
    counted = {}
    for rewind in (0, 0.75):
        trainer = trainer_of(board="4x4", rewind=rewind)
        for _ in range(150):
            trainer.actor.play(trainer.schedule.at(0))
        counted[rewind] = trainer.actor.stats.games
    assert counted[0.75] / counted[0] == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize(
    ("middle_share", "share", "expected"),
    [
        (0, 0, {4: 1}),
        (0, 0.25, {4: 1 / 2, 6: 1 / 6, 12: 1 / 3}),
        (0, 0.6, {6: 1 / 3, 12: 2 / 3}),
        (0.6, 0.05, {4: 1 / 2, 8: 1 / 2}),
        (0.6, 0.25, {8: 1}),
        (0.6, 0.45, {8: 1 / 2, 6: 1 / 6, 12: 1 / 3}),
        (0.6, 0.6, {6: 1 / 3, 12: 2 / 3}),
        (1, 0, {8: 1}),
    ],
)
def test_the_mix_of_boards_grows_from_the_first_scales_to_the_last(middle_share, share, expected):
    scales = {
        "first_board_scales": 1 / 3,
        "middle_board_scales": 2 / 3,
        "board_scales": (0.5, 1, 1),
    }
    trainer = trainer_of(board="12x12", curriculum_share=0.5, middle_share=middle_share, **scales)
    now = trainer.schedule.at(round(share * trainer.settings.steps))._replace(epsilon=1.0)
    for _ in range(150):
        trainer.actor.play(now)
    widths = Counter(trainer.actor.games["width"].tolist())
    assert {side: count / 300 for side, count in widths.items()} == pytest.approx(
        expected, abs=0.03
    )


def test_each_game_explores_at_its_own_rate():
    trainer = trainer_of(games=3, epsilon_start=0.8, epsilon_spread=16)
    for _ in range(3000):
        trainer.actor.play(trainer.schedule.at(0))
    overruled = trainer.replay.moves["random"][:, :3000].mean(axis=1)
    assert overruled == pytest.approx(0.75 * np.array([0.8, 0.2, 0.05]), abs=0.02)


@pytest.mark.parametrize(
    ("noise", "varies"), [({}, False), ({"value_noise": 1.0}, True), ({"noisy": True}, True)]
)
def test_without_epsilon_only_noise_varies_the_move(noise, varies):
    trainer = trainer_of(games=1, epsilon_start=0, epsilon_end=0, **noise)
    start = trainer.actor.games.copy()
    for _ in range(60):
        trainer.actor.play(trainer.schedule.at(0))
        trainer.actor.games[:] = start
        trainer.actor._observe()
    assert (len(set(trainer.replay.moves["action"][0, :60].tolist())) > 1) == varies


@pytest.mark.parametrize(
    ("board", "scale", "scaled"),
    [("16x16", 0.625, "10x10"), ("15x20", 0.5, "7x10"), ("3x5", 0.4, "3x5"), ("63x64", 2, "63x64")],
)
def test_scaled_boards_keep_their_parity_and_stay_legal(board, scale, scaled):
    assert str(training_rules(Settings(board=board), scale).board) == scaled


def test_a_levels_smaller_boards_have_random_pillars_and_its_wrap():
    settings = Settings(board="6x6", level="......\n" * 5 + "##....\n", wrap=True)
    assert training_rules(settings, 1) == settings.rules
    assert training_rules(settings, 0.7) == Rules.of("4x4", level="random", wrap=True)


def test_a_mix_of_boards_keeps_its_shares_its_ranges_and_its_rules():
    trainer = trainer_of(board_mix="2*6, 5-7x9 WRAP,8 random", games=400, short_starts=0.5)
    games = trainer.actor.games
    kinds = Counter(games[["width", "height", "wrap", "open_cells"]].tolist())
    assert (kinds.pop((6, 6, 0, 36)), kinds.pop((8, 8, 0, 56))) == (200, 100)
    assert kinds.keys() == {(width, 9, 1, 9 * width) for width in (5, 6, 7)}
    assert np.bincount(games["length"])[1:] == pytest.approx([100, 100, 200], abs=30)


def test_only_games_of_the_runs_own_rules_count_in_the_metrics():
    for mix, counted in (("4 wrap, 5, 4x5", False), ("4, 5", True)):
        trainer = trainer_of(board="4x4", board_mix=mix)
        for _ in range(80):
            trainer.actor.play(trainer.schedule.at(0))
        assert bool(trainer.actor.stats.games) == counted


@pytest.mark.parametrize("mix", ["16y16", "2", "9-5", "8-65", "0*8", "8 rooms", "8;10"])
def test_a_bad_mix_is_named(mix):
    with pytest.raises(UserError, match=f"board_mix has '{re.escape(mix)}'"):
        resolve("default", {"board_mix": f"8, {mix}"})


def test_a_full_sized_round_gives_the_same_weights_on_any_number_of_threads():
    """Large enough that the games, the passes and the gradients are all divided."""

    def weights(threads):
        changes = {"steps": 24_000, "games": 1024, "replay_size": 12_000, "threads": threads}
        settings = resolve("default", changes, {"board_mix": "5-9", "double": True})
        trainer = Trainer(settings, task_for(settings, Plugin()))
        assert len(list(trainer.rounds())) > trainer.learner.updates > 2
        return [weight.detach().numpy().tobytes() for weight in trainer.learner.online.weights]

    assert weights(1) == weights(2) == weights(5)
