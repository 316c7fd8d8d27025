import numpy as np
import pytest

from dqn_snake import evaluate
from dqn_snake.game import simulator
from dqn_snake.game.rules import PLAYING, WON
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import resolve
from dqn_snake.studies.measurement import measure
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

GAMES, SEED, SCALE = 20, 3, 0.5


@pytest.fixture(scope="module")
def trained():
    chosen = {"board": "4x4", "observation": "regions", "risk_weight": 1, "risk_gamma": 0.8}
    budget = {"steps": 10_000, "games": 32, "batch_size": 64, "learning_starts": 0}
    budget |= {"target_interval": 10, "learning_rate": 0.01, "n_step": 4}
    settings = resolve("classic", chosen, budget, {"reward_scale": SCALE, "reward_move": -0.01})
    trainer = Trainer(settings, task_for(settings, Plugin()))
    for _ in trainer.rounds():
        pass
    agent, step = trainer.agent(), trainer.task.step
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dqn_snake.evaluation.batches.GAMES_AT_ONCE", 7)
        found = measure(agent, step, trainer.schedule.at(trainer.moves).discounting, GAMES, SEED)
    return agent, step, found


def test_the_games_are_those_of_evaluate(trained):
    agent, _, found = trained
    expected = evaluate(agent, games=GAMES, seed=SEED)
    assert 0 < found.win_rate < 1
    for field in ("mean_score", "win_rate", "mean_moves_to_win", "outcomes"):
        assert getattr(found, field) == pytest.approx(getattr(expected, field))


def test_each_head_is_set_against_returns_summed_the_slow_way(trained):
    agent, step, found = trained
    rows = []
    for number in range(GAMES):
        game, moves = simulator.new_games(agent.rules, SEED, [number]), []
        while game["outcome"][0] == PLAYING:
            thought, action = agent.judge(game), agent.choose(game)
            worth, risk = thought.q[0, action[0]], thought.risk[0, action[0]]
            moves.append(((worth + risk) / SCALE, risk, step(game, action)[0]))
        for now, (q, risk, _) in enumerate(moves):
            earned = sum(0.95**later * move[2] for later, move in enumerate(moves[now:]))
            died = (game["outcome"][0] != WON) * 0.8 ** (len(moves) - 1 - now)
            rows.append((q, earned, risk, died))
    food, risk = found.heads["food"], found.heads["risk"]
    assert (food.predicted, food.earned, risk.predicted, risk.earned) == pytest.approx(
        np.mean(rows, axis=0), rel=1e-4
    )
