"""Our safetensors files: tensors, and one JSON note that names the file's kind and format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from dqn_snake.errors import UserError

_KEY = "dqn_snake"
_DTYPE_NAMES = {
    torch.float64: "F64",
    torch.float32: "F32",
    torch.float16: "F16",
    torch.bfloat16: "BF16",
    torch.int64: "I64",
    torch.int32: "I32",
    torch.int16: "I16",
    torch.int8: "I8",
    torch.uint8: "U8",
    torch.bool: "BOOL",
}


def encode(
    kind: str, version: int, tensors: Mapping[str, Tensor], note: Mapping[str, Any]
) -> list[memoryview]:
    """The file's pieces, in order. They share the tensors' memory, so write them at once.

    The library's own writers either copy a replay buffer twice, which takes seconds, or go through
    a hidden file that a killed run would leave behind.
    """
    text = json.dumps({**note, "kind": kind, "format": version})
    header: dict[str, Any] = {"__metadata__": {_KEY: text}}
    pieces, end = [], 0
    # Wide numbers first, so that every tensor is aligned.
    for name, tensor in sorted(tensors.items(), key=lambda item: -item[1].itemsize):
        start, end = end, end + tensor.nbytes
        dtype = _DTYPE_NAMES[tensor.dtype]
        header[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": (start, end)}
        if tensor.numel():
            flat = tensor.detach().cpu().contiguous().as_strided([tensor.numel()], [1])
            pieces.append(flat.view(torch.uint8).numpy().data)
    front = json.dumps(header).encode()
    front += b" " * (-len(front) % 8)
    return [memoryview(len(front).to_bytes(8, "little") + front), *pieces]


def read(path: Path, kind: str, version: int) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors, and the note with its `format`, which is at most `version`."""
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
    return note | {"format": found_version}
