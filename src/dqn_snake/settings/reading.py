"""From a preset, a TOML file and flags to checked settings, and back to TOML."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import TypeAdapter, ValidationError

from dqn_snake.board import Board
from dqn_snake.errors import UserError, suggestion
from dqn_snake.game.level import read_level
from dqn_snake.settings.budget import derived
from dqn_snake.settings.definition import Settings
from dqn_snake.settings.presets import PRESETS, nearest_preset, plain

CONFIG_FORMAT = 3
_NEW_IN_FORMAT_3 = (
    *("level", "wrap", "network", "channels", "risk_bias", "first_risk_share", "noisy"),
    *("atoms", "lowest_atom", "highest_atom", "loss", "board_mix", "short_starts", "opening_share"),
    *("middle_board_scales", "middle_share"),
)
MAX_FILE_BYTES = 1 << 20
_CAUSES = ("board", "level", "wrap", "steps")  # the settings that a preset derives others from
_LISTS = {key for key, value in Settings() if isinstance(value, tuple)}


def resolve(preset: str = "default", *layers: Mapping[str, Any]) -> Settings:
    """The preset's settings, overridden by each layer in turn."""
    if preset not in PRESETS:
        raise UserError(
            f"unknown preset {preset!r}; there are {', '.join(PRESETS)}."
            + suggestion(preset, PRESETS)
        )
    chosen: dict[str, Any] = {}
    for layer in layers:
        changes = _with_board_of_level(layer)
        chosen = _derived_again(chosen, changes) | changes
    return validated(PRESETS[preset] | _derived(preset, chosen) | chosen)


def _with_board_of_level(layer: Mapping[str, Any]) -> dict[str, Any]:
    """A level with rows brings its own size."""
    level = read_level(layer.get("level"))
    if level and level.size and "board" not in layer:
        return {**layer, "board": level.size}
    return dict(layer)


def _derived(preset: str, chosen: Mapping[str, Any]) -> dict[str, Any]:
    # Only these are checked so far, since the preset's other values may not fit them yet.
    asked = {key: chosen[key] for key in (*_CAUSES, "games") if key in chosen}
    checked = {key: _checked(key, value) for key, value in asked.items()}
    board = checked.get("board", PRESETS[preset].get("board", Settings().board))
    return derived(preset, Board.parse(board), checked)


def _checked(key: str, value: Any) -> Any:
    field = Settings.model_fields[key]
    kind: Any = Annotated[field.annotation, field]
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise UserError(_explain({**error.errors()[0], "loc": (key,)})) from None


def _derived_again(stored: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A run's config.toml holds every value, also those derived from its other settings."""
    if stored.keys() != Settings.model_fields.keys() or not changes.keys() & _CAUSES:
        return stored
    preset = nearest_preset(stored)
    was = _derived(preset, {key: stored[key] for key in _CAUSES})
    own = {
        key: value for key, value in stored.items() if key not in was or plain(value) != was[key]
    }
    return stored | _derived(preset, {**own, **changes}) | own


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
    if re.fullmatch(r"\d{1,3}(,\d{3})+", value) and key not in _LISTS:
        return key, int(value.replace(",", ""))
    try:
        with_zeros = re.sub(r"(?<![\w.])\.(?=\d)", "0.", value)  # TOML refuses .5
        items = tomllib.loads(f"items = [{with_zeros}]")["items"]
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
    if str(found) not in map(str, range(1, CONFIG_FORMAT + 1)):
        raise UserError(
            f"{file} has format {found!r}, and this release reads up to {CONFIG_FORMAT}; "
            "upgrade DQN-Snake"
        )
    return _with_newer_settings(_from_format_1(values) if str(found) == "1" else values)


def _from_format_1(values: dict[str, Any]) -> dict[str, Any]:
    """There, `games` was also the moves between updates, which a preset must not change."""
    return {"moves_per_update": 1} | values if "games" in values else values


def _with_newer_settings(values: dict[str, Any]) -> dict[str, Any]:
    """A run's own file names every setting, so the newer ones must not come from a preset."""
    if Settings.model_fields.keys() - values.keys() - set(_NEW_IN_FORMAT_3):
        return values
    return {key: getattr(Settings(), key) for key in _NEW_IN_FORMAT_3} | values


def to_toml(settings: Settings, parent: Mapping[str, Any] | None = None) -> str:
    """Every setting, under its description. `parent` is the model that the run began with."""
    entries = [f"# The version of this file's layout.\nformat = {CONFIG_FORMAT}\n"]
    if parent:
        entries.insert(0, f"# This run began with the weights of {parent['agent']!r} (--init).\n")
    for key, value in settings.model_dump().items():
        entry = tomli_w.dumps({key: value}, multiline_strings=True)
        entries.append(f"# {Settings.model_fields[key].description}\n{entry}")
    return "\n".join(entries)
