"""What PyTorch runs on: the device, the number format, the threads and the random numbers."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from llvmlite import binding

from dqn_snake.errors import UserError


def checked_device(name: str) -> torch.device:
    """Only using a GPU shows that it works: PyTorch also counts those whose driver is too old."""
    device = torch.device(name)
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.zeros(1, device=device).add(1).item()
    except (RuntimeError, AssertionError) as error:
        raise UserError(
            f"PyTorch {torch.__version__} cannot use device {name}: {str(error).splitlines()[0]}. "
            "To train on the processor, give --device cpu, which --resume takes too"
        ) from None
    return device


def training_dtype(precision: str, device: torch.device) -> torch.dtype:
    """bfloat16 is several times faster where the CPU has it built in, and far slower elsewhere."""
    if precision == "auto":
        built_in = device.type == "cpu" and binding.get_host_cpu_features().get("avx512bf16")
        return torch.bfloat16 if built_in else torch.float32
    return torch.bfloat16 if precision == "bfloat16" else torch.float32


def describe_hardware(device: torch.device, dtype: torch.dtype) -> str:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else None
    return f"{name or binding.get_host_cpu_name()}, {dtype}, PyTorch {torch.__version__}"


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


def keep_freed_memory() -> None:
    """glibc hands freed megabytes back to the system, and each round would fault them in again.

    It keeps up to twice the largest block that it has seen freed, if that is under 32 MB.
    """
    torch.empty(30_000_000, dtype=torch.uint8, device="cpu")


def prepare_thread(device: torch.device) -> None:
    """For a new thread of a crew: as within `torch_threads(1)` and `without_subnormals`."""
    if device.type == "cuda":  # gives the thread a CUDA context, without which cuBLAS warns
        torch.cuda.synchronize(device)
    torch.get_num_threads()  # PyTorch's first call on a thread would undo the next line
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


@contextmanager
def without_subnormals() -> Iterator[None]:
    """The gradients of near-certain risks underflow, and such numbers are many times slower."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def plain_torch() -> Iterator[None]:
    """PyTorch as it starts, whatever the caller has set: float32 on the CPU, with gradients."""
    with ExitStack() as stack:
        stack.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_default_dtype(torch.float32)
        if torch.get_default_device().type != "cpu":  # this context slows every operation
            stack.enter_context(torch.device("cpu"))
        stack.enter_context(torch.inference_mode(False))
        stack.enter_context(torch.enable_grad())
        stack.enter_context(torch.autocast("cpu", enabled=False))
        yield


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch's own random numbers on the CPU, and give the caller's back afterwards."""
    before = torch.get_rng_state()
    torch.default_generator.manual_seed(seed)
    try:
        yield
    finally:
        torch.set_rng_state(before)
