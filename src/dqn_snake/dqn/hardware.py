"""What PyTorch runs on: the device, the number format and the threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from dqn_snake.errors import UserError


def checked_device(name: str) -> torch.device:
    kind, _, number = name.partition(":")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise UserError(
            f"device {name} is not there: PyTorch {torch.__version__} finds "
            f"{torch.cuda.device_count()} CUDA devices"
        )
    return torch.device(name)


def training_dtype(precision: str, device: torch.device) -> torch.dtype:
    """bfloat16 is several times faster where the CPU has it built in, and far slower elsewhere."""
    if precision == "auto":
        built_in = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
        return torch.bfloat16 if built_in else torch.float32
    return torch.bfloat16 if precision == "bfloat16" else torch.float32


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """PyTorch's default of one for each core gains little here, and fights with our own threads."""
    before = torch.get_num_threads()
    if before == count:
        yield
        return
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
