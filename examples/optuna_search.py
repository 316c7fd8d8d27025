"""An Optuna search over the classic agent's settings, which gives up early on poor runs.

pip install optuna
python examples/optuna_search.py [TRIALS [MOVES]]
"""

import sys

import optuna

import dqn_snake

TUNING_SEED = 1  # the winner is lucky on these games, so report it on others


def objective(trial, steps):
    def prune_if_behind(row):
        if row["mean_score"] is not None:  # None if no game ended since the last row
            trial.report(row["mean_score"], step=row["moves"])
            if trial.should_prune():
                raise optuna.TrialPruned  # train saves the run, and then lets this through

    agent = dqn_snake.train(
        "classic",
        steps=steps,
        learning_rate=trial.suggest_float("learning_rate", 1e-5, 1e-2, log=True),
        gamma=trial.suggest_float("gamma", 0.8, 0.99),
        n_step=trial.suggest_int("n_step", 1, 8),
        callback=prune_if_behind,
        progress=False,
    )
    trial.set_user_attr("run", agent.name)
    return dqn_snake.evaluate(agent, games=100, seed=TUNING_SEED).mean_score


def search(trials=20, steps=1_000_000):
    # The first part of a run is mostly random play, which says little about its settings.
    pruner = optuna.pruners.MedianPruner(n_startup_trials=2, n_warmup_steps=steps // 4)
    sampler = optuna.samplers.TPESampler(seed=0)
    study = optuna.create_study(direction="maximize", sampler=sampler, pruner=pruner)
    study.optimize(lambda trial: objective(trial, steps), trials)
    return study


if __name__ == "__main__":
    study = search(*map(int, sys.argv[1:]))
    pruned = study.get_trials(states=[optuna.trial.TrialState.PRUNED])
    run = study.best_trial.user_attrs["run"]
    print(f"Pruned {len(pruned)} of {len(study.trials)} trials. The best is {run}, with")
    print(study.best_params)
    print(f"On new games it eats {dqn_snake.evaluate(run, games=200).mean_score:.1f}.")
