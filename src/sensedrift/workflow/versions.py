"""The software that a run was made with."""

import platform
import re
from importlib.metadata import requires, version


def versions() -> dict[str, str]:
    """Of Python, sensedrift and the libraries that it needs."""
    lines = (line for line in requires("sensedrift") or [] if ";" not in line)
    names = ["sensedrift", *(re.split(r"[^\w-]", line)[0] for line in lines)]
    return {"python": platform.python_version(), **{name: version(name) for name in names}}
