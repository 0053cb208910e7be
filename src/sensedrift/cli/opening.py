"""Serve a study to the user's browser."""

import logging
import os
from pathlib import Path

from sensedrift.layout import OWN
from sensedrift.study.live import config_at
from sensedrift.study.session import Session
from sensedrift.workbench.server import serve


def open_study(
    config: Path | None, directory: Path, cores: str, port: int, *, browser: bool
) -> None:
    logging.getLogger("sensedrift").setLevel(logging.WARNING)  # The pages show the progress.
    serve(session_for(config, directory, cores), port, browser=browser)
    os._exit(0)  # Every act is saved, and work that is under way would keep the user waiting.


def session_for(config: Path | None, directory: Path, cores: str) -> Session:
    """The results are where a run puts them, unless only the config's folder has any."""
    config = config_at(config or directory)
    if directory == Path() and not OWN.is_dir() and (config.parent / OWN).is_dir():
        directory = config.parent
    threads = int(cores) if cores.isdecimal() else os.cpu_count() or 1
    return Session(config, directory.absolute(), max(1, threads))
