"""Find which words changed their meaning, when and how."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sensedrift.errors import InputError
    from sensedrift.study.comparison import Comparison, compare
    from sensedrift.study.live import Study, open
    from sensedrift.study.run import Run, load
    from sensedrift.study.word import Word

__all__ = ["Comparison", "InputError", "Run", "Study", "Word", "compare", "load", "open"]
_HOMES = {"Comparison": "study.comparison", "compare": "study.comparison", "InputError": "errors"}
_HOMES |= {"Study": "study.live", "open": "study.live", "Word": "study.word"}

# In a conda environment, a wheel would load the system's C++ library, too old for conda's torch.
if os.access(_CPP := f"{sys.prefix}/lib/libstdc++.so.6", os.R_OK):
    import_module("ctypes").CDLL(_CPP)


def __getattr__(name: str) -> object:
    """Import a public name on demand, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'sensedrift' has no attribute '{name}'")
    return getattr(import_module(f"sensedrift.{_HOMES.get(name, 'study.run')}"), name)
