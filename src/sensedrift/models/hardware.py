"""Where, and in which precision, a transformer runs."""

import torch

from sensedrift.errors import InputError


def choose_device(name: str) -> torch.device:
    available = {
        "cuda": torch.cuda.device_count(),
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    device = torch.device(next(filter(available.get, available)) if name == "auto" else name)
    if (device.index or 0) >= available[device.type]:
        raise InputError(f'compute.device: torch finds no "{name}" on this machine. Use auto.')
    return device


def best_precision(device: torch.device) -> str:
    """bfloat16 where the hardware has instructions for it. Emulated, it is many times slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return "bfloat16" if native else "float32"
