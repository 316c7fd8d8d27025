"""Our safetensors files: tensors, and one JSON note that names the file's kind and format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from dqn_snake.errors import UserError

_KEY = "dqn_snake"


def encode(
    kind: str, version: int, tensors: Mapping[str, Tensor], note: Mapping[str, Any]
) -> bytes:
    """Tensors are stored from the CPU, so the file opens on any machine."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(
        plain, {_KEY: json.dumps({"kind": kind, "format": version, **note})}
    )


def read(path: Path, kind: str, version: int) -> tuple[dict[str, Tensor], dict[str, Any]]:
    with path.open("rb") as stream:
        start = stream.read(9)
    if start[8:] not in (b"{", b""):  # the header's length, then its JSON
        raise UserError(f"{path} is not a DQN-Snake {kind}: it is not a safetensors file")
    try:
        with safe_open(path, "pt") as file:
            note = _checked_note(path, kind, version, (file.metadata() or {}).get(_KEY))
            # Copied, since Windows cannot replace a file that is still mapped.
            return {name: file.get_tensor(name).clone() for name in file.keys()}, note  # noqa: SIM118
    except SafetensorError as error:
        raise UserError(f"{path} is truncated or damaged ({error})") from None


def _checked_note(path: Path, kind: str, version: int, text: str | None) -> dict[str, Any]:
    if text is None:
        raise UserError(f"{path} is not a DQN-Snake {kind}: another program wrote it")
    try:
        note = json.loads(text)
        found_kind, found_version = note.pop("kind"), int(note.pop("format"))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} has damaged metadata") from None
    if found_kind != kind:
        raise UserError(f"{path} is a DQN-Snake {found_kind}, not a {kind}")
    if found_version > version:
        raise UserError(
            f"{path} is of a newer format ({found_version}) than this release reads ({version}); "
            "upgrade DQN-Snake"
        )
    return note
