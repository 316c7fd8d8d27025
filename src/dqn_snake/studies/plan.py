"""Which variants a study trains, and how it judges them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from pydantic import BaseModel, ConfigDict

from dqn_snake.board import MAX_SEED, Rules
from dqn_snake.errors import UserError, check_range
from dqn_snake.game.level import read_level
from dqn_snake.settings import Settings, parse_assignment, resolve

MAX_VARIANTS = 64

Changes = Mapping[str, Any]

_TEXTBOOK = {
    "plain": {"double": False, "dueling": False},
    "Double": {"double": True, "dueling": False},
    "Dueling": {"double": False, "dueling": True},
    "Double + Dueling": {"double": True, "dueling": True},
}
_SAME_FOR_ALL = {
    "seed": "every variant trains on the same seeds; choose how many with --seeds",
    "eval_games": "every variant plays the same games; choose how many with --games",
}


class Variant(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    settings: Settings  # with the study's first seed
    level_name: str = ""  # the settings hold a level file's rows, but not its name

    @property
    def rules(self) -> Rules:
        rules = self.settings.rules
        if rules.level and self.level_name:
            return replace(rules, level=replace(rules.level, name=self.level_name))
        return rules

    def show(self, key: str) -> str:
        """A setting's value as it is typed."""
        if key == "level":
            return str(self.rules.level or "none")
        return show(getattr(self.settings, key))


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True)

    preset: str
    variants: tuple[Variant, ...]  # the first is the baseline
    evaluation_seed: int
    plugin_digest: str | None = None

    @property
    def baseline(self) -> Settings:
        return self.variants[0].settings

    def outline(self) -> dict[str, Any]:
        """All that a run's result depends on, under names fit for a message."""
        return {
            "the variants": [variant.name for variant in self.variants],
            "the evaluation seed": self.evaluation_seed,
            "the plugin's SHA-256": self.plugin_digest,
        } | {
            f"{key} of {variant.name}": value
            for variant in self.variants
            for key, value in variant.settings
        }


def parse_variation(text: str) -> tuple[str, list[Any]]:
    """`KEY=A,B`, where a value that is itself a list has brackets: `hidden=[64,16],[128]`."""
    key, _, listed = (part.strip() for part in text.partition("="))
    pieces = re.split(r",(?![^\[]*\])", listed)
    if not (key and all(piece.strip() for piece in pieces)):
        raise UserError(f"--vary is given as KEY=A,B, such as gamma=0.9,0.99, not {text!r}")
    thousands = [piece for piece in pieces[1:] if re.fullmatch(r"\d{3}", piece)]
    if any(piece[0] == "0" or thousands.count(piece) > 1 for piece in thousands):
        raise UserError(
            f"in --vary {text}, each comma starts a new value, so write numbers without commas, "
            "such as 5000,20000 or 5e3,2e4"
        )
    return key, [parse_assignment(f"{key}={piece}")[1] for piece in pieces]


def make_plan(
    preset: str = "classic",
    fixed: Changes | None = None,
    vary: Sequence[tuple[str, Sequence[Any]]] = (),
    *,
    one_at_a_time: bool = False,
    extra: Sequence[Changes] = (),
    evaluation_seed: int = 0,
    defaults: Changes | None = None,
) -> Plan:
    """Every combination of `vary`, or each value alone; then each of `extra`, on the baseline.

    With nothing to vary, the variants are plain, Double, Dueling and both. `defaults` lie over
    the preset like `fixed`, but may be varied.
    """
    fixed = fixed or {}
    check_range("the evaluation seed", evaluation_seed, 0, MAX_SEED)
    if one_at_a_time and not (vary or extra):
        raise UserError("--one-at-a-time needs something to vary, such as --vary double=true")
    if isinstance(extra, Mapping) or not all(isinstance(change, Mapping) for change in extra):
        raise UserError(f"variants is a list of changes, such as [{{'n_step': 3}}], not {extra!r}")
    if empty := [key for key, values in vary if not values]:
        raise UserError(f"{empty[0]} is varied over no values")
    if not (vary or extra):
        changes = list(_TEXTBOOK.values())
    elif one_at_a_time:
        changes = [{}, *({key: value} for key, values in vary for value in values)]
    else:
        changes = _grid(vary)
    if both := sorted(changes[0].keys() & fixed.keys()):
        raise UserError(f"{both[0]} is both set and varied; drop one, or --vary something else")
    changes += [changes[0] | dict(change) for change in extra]
    _check_size(len(changes))
    for key, reason in _SAME_FOR_ALL.items():
        if any(key in change for change in changes):
            raise UserError(f"{key} cannot vary: {reason}")
    for key in (key for change in changes for key in change if callable(change[key])):
        raise UserError(
            f"a function cannot be varied. Give it as {key}=, and vary {key} between 'plugin' and "
            "a built-in choice; or run one study for each function"
        )

    # Whole runs share the cores better than one run's threads do.
    common = {"threads": 1, **(defaults or {}), **fixed}
    common["eval_games"] = resolve(preset, common | changes[0]).eval_games
    if not common["eval_games"]:
        raise UserError("a study needs at least one evaluation game")
    variants: list[Variant] = []
    for change in changes:
        chosen = common | change  # as one layer, or a level's size would override --board
        settings = resolve(preset, chosen)
        if any(settings == variant.settings for variant in variants):
            continue
        level = read_level(chosen.get("level"))
        variant = Variant(name="", settings=settings, level_name=level.name if level else "")
        name = _name(variant, change) or "baseline"
        if any(name == other.name for other in variants):  # as with two files called maze.txt
            name += f" (variant {len(variants)})"
        variants.append(variant.model_copy(update={"name": name}))
    if len(variants) < 2:
        raise UserError("there is only one variant, so nothing to compare: give --vary two values")
    return Plan(
        preset=preset,
        variants=tuple(variants),
        evaluation_seed=evaluation_seed,
    )


def show(value: object) -> str:
    """A setting's value as it is typed."""
    if isinstance(value, tuple):
        return f"[{','.join(map(show, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def _grid(vary: Sequence[tuple[str, Sequence[Any]]]) -> list[dict[str, Any]]:
    keys = [key for key, _ in vary]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise UserError(f"{repeated[0]} is varied twice; list all its values in one --vary")
    _check_size(math.prod(len(values) for _, values in vary))
    cells = product(*(values for _, values in vary))
    return [dict(zip(keys, cell, strict=True)) for cell in cells]


def _check_size(variants: int) -> None:
    if variants > MAX_VARIANTS:
        raise UserError(
            f"that makes {variants:,} variants, and a study takes at most {MAX_VARIANTS}. "
            "Vary less, or use --one-at-a-time"
        )


def _name(variant: Variant, change: Changes) -> str:
    values = {key: getattr(variant.settings, key) for key in change}
    known = [name for name, switches in _TEXTBOOK.items() if switches == values]
    return known[0] if known else " ".join(f"{key}={variant.show(key)}" for key in change)
