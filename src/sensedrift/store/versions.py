"""The software that a run was made with."""

import json
import platform
import re
import subprocess
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution, requires, version

from sensedrift.layout import PIPELINE
from sensedrift.store.conda_lock import Lock

version_of = cache(version)
_lock: Lock | None = None


def adopt(lock: Lock) -> None:
    """From now on, this process speaks of the locked environment, because the jobs run there."""
    global _lock
    _lock = lock


def adopted() -> Lock | None:
    return _lock


def versions(lock: Lock | None = None) -> dict[str, str]:
    """Of Python, sensedrift and the libraries that it needs. With a lock, as jobs have them."""
    lines = (line for line in requires("sensedrift") or [] if ";" not in line)
    names = ["sensedrift", *(re.split(r"[^\w-]", line)[0] for line in lines)]
    found = {"python": platform.python_version(), **{name: version_of(name) for name in names}}
    if lock := lock or _lock:
        return {name: lock.version_of(name) or own for name, own in found.items()} | lock.identity
    return found


def commit() -> str | None:
    """Of a checkout, with `-dirty` if it was edited, or of an installation from git."""
    if (PIPELINE / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.check_output(command, cwd=PIPELINE, text=True).strip()
    origin = json.loads(distribution("sensedrift").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")
