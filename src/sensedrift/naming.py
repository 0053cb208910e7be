"""Stable digests, seeds and file names."""

import hashlib
import json
import re
from functools import lru_cache


def digest(*values: object) -> str:
    """A hash of JSON-like values that is the same in every process."""
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def stable_seed(*values: object) -> int:
    """A 64-bit number that depends on the values alone."""
    return int(digest(*values)[:16], 16)


@lru_cache(maxsize=2**15)
def safe_name(name: str) -> str:
    """A readable file name for any text, distinct even on a case-insensitive disk."""
    readable = re.sub("[^a-z0-9]+", "_", name.lower())[:40]
    return f"{readable}-{digest(name)[:10]}"


def spoken(model: str) -> str:
    """Name a model for a reader who did not choose its name."""
    names = {"sense_tuned": "the sense-tuned model", "(occurrences)": "the small model"}
    return names.get(model, model)
