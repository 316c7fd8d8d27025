"""From a preset, a TOML file and flags to checked settings, and back to TOML."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from dqn_snake.errors import UserError, suggestion
from dqn_snake.settings.definition import Settings
from dqn_snake.settings.presets import PRESETS

CONFIG_FORMAT = 2
MAX_FILE_BYTES = 1 << 20


def resolve(preset: str = "default", *layers: Mapping[str, Any]) -> Settings:
    """The preset's settings, overridden by each layer in turn."""
    if preset not in PRESETS:
        raise UserError(
            f"unknown preset {preset!r}; there are {', '.join(PRESETS)}."
            + suggestion(preset, PRESETS)
        )
    chosen = {key: value for layer in layers for key, value in layer.items()}
    # Checked at first without the preset's learning_starts, which may not fit the user's steps.
    asked = validated(PRESETS[preset] | {"learning_starts": 0} | chosen)
    # Big boards have slower moves and far longer games, so presets ask for fewer of both.
    growth = max(asked.rules.board.cells / 256, 1)
    usual = Settings(**PRESETS[preset])
    fitted = {
        "steps": round(usual.steps / growth),
        "eval_games": max(2, round(usual.eval_games / growth**2)),
        "learning_starts": min(usual.learning_starts, asked.steps // 4),
    }
    return validated(PRESETS[preset] | fitted | chosen)


def validated(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise UserError(_explain(error.errors()[0])) from None


def _explain(problem: Mapping[str, Any]) -> str:
    reason = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return reason
    key = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        return f"unknown setting {key!r}.{suggestion(key, Settings.model_fields)}"
    return f"setting {key} = {problem['input']!r}: {reason[0].lower()}{reason[1:]}"


def parse_assignment(text: str) -> tuple[str, Any]:
    """`KEY=VALUE`, where the value is TOML, a list without its brackets, or bare text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise UserError(f"a setting is given as KEY=VALUE, not {text!r}")
    try:
        items = tomllib.loads(f"items = [{value}]")["items"]
    except tomllib.TOMLDecodeError:
        return key, value
    return key, items[0] if len(items) == 1 else items or value


def read_toml(path: str | Path) -> dict[str, Any]:
    file = Path(path)
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{file} is over {MAX_FILE_BYTES:,} bytes, so it is no settings file")
        values = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text; save it again as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file} is not valid TOML: {error}") from None
    found = values.pop("format", CONFIG_FORMAT)
    if str(found) == "1":
        return _from_format_1(values)
    if str(found) != str(CONFIG_FORMAT):
        raise UserError(
            f"{file} has format {found!r}, and this release reads up to {CONFIG_FORMAT}; "
            "upgrade DQN-Snake"
        )
    return values


def _from_format_1(values: dict[str, Any]) -> dict[str, Any]:
    """There, `games` was also the moves between updates, which a preset must not change."""
    return {"moves_per_update": 1} | values if "games" in values else values


def to_toml(settings: Settings) -> str:
    """Every setting, under its description."""
    entries = [f"# The version of this file's layout.\nformat = {CONFIG_FORMAT}\n"]
    for key, value in settings.model_dump().items():
        entries.append(f"# {Settings.model_fields[key].description}\n{tomli_w.dumps({key: value})}")
    return "\n".join(entries)
