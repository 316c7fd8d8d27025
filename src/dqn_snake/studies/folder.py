"""A study's folder: its plan, a file for each finished run, and the report."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from dqn_snake.errors import UserError
from dqn_snake.files import PARTIAL, is_litter, write_whole
from dqn_snake.studies.plan import Plan, show
from dqn_snake.studies.results import FinishedRun, RunResult

FORMAT = 2  # 1 has no date, and fewer settings; both have defaults
_MANIFEST, _LOCK = "study.json", ".study.lock"

Stored = TypeVar("Stored", bound=BaseModel)


class Manifest(BaseModel):
    seeds: int  # as last asked for; the folder may hold runs of more
    begun: date | None = None
    plan: Plan


class StudyFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()

    @classmethod
    def new_under(cls, parent: Path) -> Self:
        names = (parent / ("study" if n == 1 else f"study-{n}") for n in count(1))
        return cls(next(name for name in names if not name.exists()))

    def manifest(self) -> Manifest | None:
        """The study that is here, or None if one can start here."""
        if (self.path / _MANIFEST).exists():
            return _read(self.path / _MANIFEST, Manifest, "choose another --out")
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file; --out takes a folder")
        # Hidden files are our lock, or another tool's.
        visible = {entry.name for entry in self.path.glob("[!.]*") if not is_litter(entry)}
        if visible - {_MANIFEST + PARTIAL}:
            raise UserError(f"{self.path} holds other files and no study; choose another --out")
        return None

    @contextmanager
    def claimed(self, plan: Plan, seeds: int) -> Iterator[date]:
        """Start this study or go on with it, alone. Gives the day on which it began."""
        self.manifest()  # refuses a stranger's folder before the lock is put in it
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / _LOCK).acquire(blocking=False)
        except Timeout:
            raise UserError(f"another command is running the study in {self.path}") from None
        with lock:
            begun = date.today()
            if stored := self.manifest():
                self._check_same(stored.plan, plan)
                begun = stored.begun or date.fromtimestamp((self.path / _MANIFEST).stat().st_mtime)
            self._store(_MANIFEST, Manifest(seeds=seeds, begun=begun, plan=plan))
            yield begun

    def count_runs(self) -> int:
        return len(list(self.path.glob("runs/variant-*-seed-*.json")))

    def result(self, variant: int, seed: int) -> RunResult | None:
        file = self.path / f"{_run(variant, seed)}.json"
        return _read(file, RunResult, "delete it to run it again") if file.exists() else None

    def store_run(self, variant: int, seed: int, run: FinishedRun) -> None:
        """The result goes last, since it marks the run as done."""
        self.write(f"{_run(variant, seed)}.safetensors", run.model)
        self._store(f"{_run(variant, seed)}.json", run.result)

    def write(self, name: str, content: bytes) -> None:
        (self.path / name).parent.mkdir(exist_ok=True)
        write_whole(self.path / name, content)

    def _store(self, name: str, stored: BaseModel) -> None:
        fields = {"format": FORMAT} | stored.model_dump(mode="json")
        self.write(name, json.dumps(fields, indent=1).encode())

    def _check_same(self, stored: Plan, asked: Plan) -> None:
        asked_outline = asked.outline()
        for name, value in stored.outline().items():
            if asked_outline[name] != value:
                raise UserError(
                    f"{self.path} holds a different study. It has {show(value)} for {name}, and "
                    f"this command has {show(asked_outline[name])}. To go on with it, give only "
                    "--out and its --plugin, if any; for a new study, choose another --out"
                )


def _run(variant: int, seed: int) -> str:
    return f"runs/variant-{variant}-seed-{seed}"


def _read(file: Path, model: type[Stored], remedy: str) -> Stored:
    damaged = f"{file} is damaged, or is not from a study"
    try:
        fields = json.loads(file.read_text(encoding="utf-8-sig"))
        found = fields["format"]
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{damaged}; {remedy}") from None
    if found not in range(1, FORMAT + 1):
        raise UserError(
            f"{file} has format {found!r}, and this release reads up to {FORMAT}; upgrade DQN-Snake"
        )
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UserError(f"{damaged} ({place}: {first['msg']}); {remedy}") from None
