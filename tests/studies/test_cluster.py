import os
import socket
import subprocess
import sys

import pytest

from dqn_snake import UserError
from dqn_snake.settings import resolve
from dqn_snake.studies.cluster import connect
from dqn_snake.studies.folder import StudyFolder
from dqn_snake.studies.plan import make_plan
from dqn_snake.studies.running import run_study
from dqn_snake.studies.spec import RunSpec, execute, pack

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

TINY = {"board": "4x4", "steps": 500, "games": 25, "learning_starts": 0, "eval_games": 5}
# Kills the worker that has DOOMED set, in the middle of its first run.
PLUGIN = """
import itertools, os, psutil
calls = itertools.count()
def reward(move):
    if next(calls) == 10 and os.environ.get("DOOMED"):
        psutil.Process().kill()
    return move.ate - 1.0 * move.died
"""


@pytest.fixture
def cluster(tmp_path):
    """A scheduler here and two worker processes, all on 127.0.0.1: its address, and the workers."""
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    scheduler = {"cls": distributed.Scheduler, "options": local | {"port": 0}}
    workers = []
    with distributed.SpecCluster(scheduler=scheduler) as running:
        address = running.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        try:
            # The survivor has two threads, on which runs must not disturb each other.
            for threads, doomed in (("1", "yes"), ("2", "")):
                home = tmp_path / f"worker-{threads}"
                home.mkdir()
                options = ["--nthreads", threads, "--local-directory", str(home)]
                environment = os.environ | {"DOOMED": doomed}
                workers.append(subprocess.Popen(command + options, cwd=home, env=environment))
            with connect(address) as client:
                client.wait_for_workers(2, timeout=120)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def results(folder):
    return [(folder / name).read_bytes() for name in ("curves.csv", "summary.csv")]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, tmp_path, study_runs):
    address, (doomed, survivor) = cluster
    (tmp_path / "mine.py").write_text(PLUGIN)
    plugin = pack(tmp_path / "mine.py")
    (tmp_path / "mine.py").unlink()  # the workers have only what is sent to them
    plan = make_plan("classic", TINY | {"reward": "plugin"}, [("double", [False, True])])

    study = run_study(plan, StudyFolder(tmp_path / "far"), 3, plugin, scheduler=address)
    assert (doomed.wait(60) != 0, survivor.poll()) == (True, None)
    assert [(list(v.runs), v.failures) for v in study.variants] == [([0, 1, 2], {})] * 2
    run_study(plan, StudyFolder(tmp_path / "near"), 3, plugin, workers=1)
    assert results(tmp_path / "far") == results(tmp_path / "near")


def test_a_scheduler_that_does_not_answer_is_named():
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="cannot reach a Dask scheduler at tcp://127"):
            connect(f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_worker_with_another_release_refuses_the_run():
    with pytest.raises(UserError, match=r"this command has 0\.0\.0"):
        execute(RunSpec(0, resolve("classic"), 0, pack(None), "0.0.0"), print)
