"""What the process pool and the cluster share: a job gives a value or a Failure, never an error."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from dqn_snake.errors import UserError

Job = TypeVar("Job")
Value = TypeVar("Value")

Report = Callable[[float], None]  # is told how much is done
Work = Callable[[Job, Report], Value]  # reports the share of its job, from 0 to 1


@dataclass(frozen=True)
class Failure:
    reason: str  # the first line stands alone


def attempt(work: Work[Job, Value], job: Job, report: Report = lambda _: None) -> Value | Failure:
    try:
        return work(job, report)
    except UserError as error:
        return Failure(str(error))
    except (Exception, SystemExit) as error:
        return Failure(f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}")
