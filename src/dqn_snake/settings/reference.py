"""The settings as text for `--help` and as the docs' table. Run this module to print the table."""

import json
import textwrap
from typing import Any, get_args

from pydantic.fields import FieldInfo

from dqn_snake.settings.definition import Settings
from dqn_snake.settings.presets import PRESETS
from dqn_snake.settings.reading import resolve


def _literal(value: Any) -> str:
    return json.dumps(value)  # for these types, JSON's spelling is also TOML's


def _allowed(field: FieldInfo) -> str:
    limits = {
        name: getattr(rule, name)
        for rule in field.metadata
        for name in ("ge", "gt", "le", "max_length")
        if hasattr(rule, name)
    }
    if "max_length" in limits:
        return f"up to {limits['max_length']} values"
    if limits:
        lowest = f"above {limits['gt']}" if "gt" in limits else f"{int(limits['ge']):,}"
        top = limits["le"]
        return f"{lowest} to {top if top < 1 else int(top):,}"
    return ", ".join(map(str, get_args(field.annotation)))


def settings_help() -> str:
    return "\n".join(
        f"{key} = {_literal(value)}\n"
        + textwrap.indent(textwrap.fill(Settings.model_fields[key].description or "", 72), "    ")
        for key, value in resolve()
    )


def settings_table() -> str:
    presets = [resolve(name) for name in PRESETS]
    rows = [["Setting", *(f"`{name}`" for name in PRESETS), "Allowed", "Meaning"]]
    rows.append(["---"] * len(rows[0]))
    for key, field in Settings.model_fields.items():
        values = (_literal(getattr(settings, key)) for settings in presets)
        rows.append([f"`{key}`", *values, _allowed(field), field.description or ""])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(settings_table())
