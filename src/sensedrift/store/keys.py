"""A key is a digest of all that a result depends on, and of nothing else."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel


def key_of(*values: object) -> str:
    """Hash the values. Plain ones count as themselves, and an object as what its `in_key` gives.

    Anything else is refused: a path says nothing of its content, and a set has no order.
    """
    return hashlib.sha256(json.dumps(values, default=_plain).encode()).hexdigest()[:32]


def _plain(value: Any) -> object:
    if hasattr(value, "in_key"):
        return value.in_key()
    if isinstance(value, BaseModel):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be part of a key")
