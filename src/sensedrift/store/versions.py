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
    """Report the locked environment's versions from now on, because the jobs run there."""
    global _lock
    _lock = lock


def adopted() -> Lock | None:
    return _lock


def versions(lock: Lock | None = None) -> dict[str, str]:
    """Give the versions of Python, sensedrift and its libraries. With a lock, those of the jobs."""
    lines = (line for line in requires("sensedrift") or [] if ";" not in line)
    names = ["sensedrift", *(re.split(r"[^\w-]", line)[0] for line in lines)]
    used = {"python": platform.python_version(), **{name: version_of(name) for name in names}}
    if lock := lock or _lock:
        return {name: lock.version_of(name) or ours for name, ours in used.items()} | lock.identity
    return used


def commit() -> str | None:
    """Give the commit of a checkout, with `-dirty` if edited, or of an installation from git."""
    if (PIPELINE / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.check_output(command, cwd=PIPELINE, text=True).strip()
    origin = json.loads(distribution("sensedrift").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")
