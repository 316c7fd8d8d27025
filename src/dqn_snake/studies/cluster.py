"""Jobs on a Dask cluster. All that a job needs and gives travels over the connection."""

import threading
from collections.abc import Generator, Sequence
from typing import Any

from dqn_snake.errors import UserError, import_extra
from dqn_snake.streams import tell
from dqn_snake.studies.jobs import Failure, Job, Report, Value, Work, attempt

# PyTorch's seed and thread count belong to the process, so runs on a worker's threads would
# disturb each other's results.
_ONE_JOB_A_PROCESS = threading.Lock()


def connect(address: str) -> Any:
    """A Dask client, to use in a `with`."""
    distributed = import_extra("distributed", "dask")
    if not address.strip():
        raise UserError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        return distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from error


def run_on_cluster(
    work: Work[Job, Value], jobs: Sequence[Job], client: Any, report: Report
) -> Generator[tuple[Job, Value | Failure], None, None]:
    """Yield each job as it ends. The scheduler gives a lost worker's job to another."""
    distributed = import_extra("distributed", "dask")
    if jobs and not client.nthreads():
        tell("The cluster has no worker yet; the runs start when one joins.")
    pending = {client.submit(_attempt_alone, work, job, pure=False): job for job in jobs}
    for future in distributed.as_completed(list(pending), loop=client.loop):
        try:
            outcome = future.result()
        except Exception as error:
            outcome = Failure(f"the cluster could not run it: {type(error).__name__}: {error}")
        future.release()  # or losing the worker that holds the result would run the job again
        yield pending.pop(future), outcome
        report(len(jobs) - len(pending))


def _attempt_alone(work: Work[Job, Value], job: Job) -> Value | Failure:
    with _ONE_JOB_A_PROCESS:
        return attempt(work, job)
