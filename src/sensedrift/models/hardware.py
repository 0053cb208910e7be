"""Where, and in which precision, a transformer runs."""

import sys
from contextlib import suppress
from pathlib import Path

import torch

from sensedrift.errors import InputError


def choose_device(name: str) -> torch.device:
    available = {
        "cuda": torch.cuda.device_count(),
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    usable = (kind for kind, count in available.items() if count and _computes(kind))
    device = torch.device(next(usable) if name == "auto" else name)
    if (device.index or 0) >= available[device.type]:
        raise InputError(f'compute.device: torch finds no "{name}" on this machine. Use auto.')
    return device


def _computes(kind: str) -> bool:
    """Test a device: torch also counts a GPU that is taken, or too old for its build or driver."""
    try:
        return bool((torch.ones(2, 2, device=kind) @ torch.ones(2, 2, device=kind)).sum() == 8)
    except (RuntimeError, AssertionError):
        return False


def best_precision(device: torch.device) -> str:
    """bfloat16 where the hardware has instructions for it. Emulated, it is many times slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        flags = Path("/proc/cpuinfo")
        native = device.type == "cpu" and flags.exists() and "avx512_bf16" in flags.read_text()
    return "bfloat16" if native else "float32"


if __name__ == "__main__":  # Planning asks in a process of its own, because it is forked later.
    with suppress(InputError):
        print(best_precision(choose_device(sys.argv[1])))
