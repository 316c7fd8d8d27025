import os
import time
from multiprocessing import active_children

from dqn_snake.studies.jobs import Failure
from dqn_snake.studies.pool import run_in_pool


def work(job):
    if job == "raise":
        raise RuntimeError("a bug")
    if job == "die":
        os._exit(9)
    if job == "hang":
        time.sleep(600)
    return job.upper(), os.environ["MKL_NUM_THREADS"]


def test_an_error_or_a_dead_process_fails_its_own_job_only():
    found = dict(run_in_pool(work, ["a", "die", "b", "raise", "c", "d"], workers=2))
    assert "exit code 9" in found.pop("die").reason
    assert found.pop("raise").reason.startswith("RuntimeError: a bug")
    assert found == {job: (job.upper(), "1") for job in "abcd"}


def test_a_dead_worker_is_replaced():
    outcomes = [outcome for _, outcome in run_in_pool(work, ["die", "a"], workers=1)]
    assert [isinstance(outcome, Failure) for outcome in outcomes] == [True, False]


def test_closing_stops_a_busy_worker():
    others = set(active_children())
    results = run_in_pool(work, ["hang", "a"], workers=2)
    assert next(results)[0] == "a"
    results.close()
    assert set(active_children()) <= others
