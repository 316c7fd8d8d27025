import os
import subprocess
import sys
import time

import psutil
import pytest

from dqn_snake.studies.pool import run_in_pool

# With no `__main__` guard, and a job that only this script defines.
SCRIPT = """
import os, time
from dqn_snake.studies.pool import run_in_pool
def hang(job, report):
    print(os.getpid(), flush=True)
    time.sleep(600)
list(run_in_pool(hang, [0], 1, lambda done: None))
"""


def work(job, report):
    if job == "raise":
        raise RuntimeError("a bug")
    if job == "die":
        os._exit(9)
    if job == "hang":
        report(0.5)
        time.sleep(600)
    return job.upper(), os.environ["MKL_NUM_THREADS"]


def workers():
    children = psutil.Process().children()
    return {
        child
        for child in children
        if child.status() != psutil.STATUS_ZOMBIE and "LokyProcess" in " ".join(child.cmdline())
    }


def test_an_error_or_a_dead_process_fails_its_own_job_only():
    found = dict(run_in_pool(work, ["die", "a", "b", "raise", "c"], 2, lambda _: None))
    assert "died" in found.pop("die").reason
    assert found.pop("raise").reason.startswith("RuntimeError: a bug")
    assert found == {job: (job.upper(), "1") for job in "abc"}


def test_a_job_reports_its_progress_and_an_interrupt_stops_its_worker():
    busy = set()

    def interrupt_half_way(done):
        if done == 0.5:
            busy.update(workers())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(run_in_pool(work, ["hang", "a"], 1, interrupt_half_way))
    assert [worker.is_running() for worker in busy] == [False]


def test_a_worker_dies_with_its_parent(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "script.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.communicate(timeout=120)  # the pipe stays open while the worker lives
