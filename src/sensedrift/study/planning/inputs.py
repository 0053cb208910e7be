"""Look at the user's files, cache and machine before any long work, and remember what was seen."""

import os
import platform
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from platformdirs import user_cache_path
from pydantic import TypeAdapter

from sensedrift.config.formats import FORMATS
from sensedrift.config.schema import Config
from sensedrift.config.sources import LanguageSettings, Source
from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.store.checksums import checksums
from sensedrift.store.code import module_digest
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.permissions import open_to_group
from sensedrift.text.formats.entries import Contents
from sensedrift.text.formats.reading import survey
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.records import Gold
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date

T = TypeVar("T")
_CLAIMS = f"studies/*-{'[0-9a-f]' * 10}/claims.txt"


class Inputs:
    def __init__(self, cache: Path, remember: bool = True) -> None:
        self._cache, self._remembers = cache, remember
        self.checksums: dict[str, str] = {}

    def checksum(self, files: list[Path]) -> list[str]:
        """Give each file's SHA-256, which the run's record gets too."""
        self.checksums |= (by_path := checksums(files, self._cache, self._remembers))
        return [by_path[str(file)] for file in files]

    def survey(self, source: Source, contents: Contents, language: LanguageSettings) -> Survey:
        code = module_digest("text.formats.reading", f"text.formats.{source.format}")
        tools = Language(*language)
        read_as = language if FORMATS[source.format].ready_made else None  # No other survey asks.
        files = contents.files
        every = [*files, *contents.catalogue.tables.values()]
        key = digest(
            code, source.model_dump(), read_as, list(source.paths), every, self.checksum(every)
        )
        memo_file = self._cache / "survey" / f"{key}.json"
        if memo := recall_json(memo_file):
            dates = Counter({Date(*date): count for date, count in memo.pop("dates")})
            golds = TypeAdapter(list[Gold]).validate_python(memo.pop("golds"))
            excerpts = {Date(*date): texts for date, texts in memo.pop("excerpts")}
            return Survey(dates=dates, golds=golds, excerpts=excerpts, **memo)
        result = survey(source, files, tools)
        plain = {"dates": list(result.dates.items()), "golds": list(map(asdict, result.golds))}
        self._note(vars(result) | plain | {"excerpts": list(result.excerpts.items())}, memo_file)
        return result

    def about_language(self, find: Callable[[], T], *content: object) -> T:
        """Call `find`, and remember its answer for the content, since dictionaries load slowly."""
        code = module_digest("text.language.identifying")
        memo_file = self._cache / "survey" / f"{digest(code, content)}.json"
        if not (memo := recall_json(memo_file)):
            self._note(memo := {"found": find()}, memo_file)
        return cast(T, memo["found"])

    @staticmethod
    def precision(device: str, warnings: list[str]) -> str:
        """Find the fastest precision here. It is remembered, because asking torch takes seconds."""
        if shutil.which("sbatch"):  # This machine says nothing of the nodes that will compute.
            return "float32"
        processor = np.show_config(mode="dicts")["SIMD Extensions"]
        machine = platform.node(), processor, os.environ.get("CUDA_VISIBLE_DEVICES")
        name = digest(machine, version("torch"), device)
        memo_file = user_cache_path("sensedrift") / "precision" / f"{name}.json"
        if not (memo := recall_json(memo_file)):
            command = [sys.executable, "-P", "-m", "sensedrift.models.hardware", device]
            if not (best := subprocess.run(command, capture_output=True, text=True).stdout.split()):
                warnings.append(f'this machine has no "{device}", so only a cluster can embed.')
                return "float32"
            with suppress(OSError):
                write_json(memo := {"precision": best[-1]}, memo_file)
        return str(memo["precision"])

    def _note(self, memo: dict[str, Any], file: Path) -> None:
        if self._remembers:
            with open_to_group(self._cache):
                write_json(memo, file)


def settle_cache(config: Config, *, writing: bool) -> Path | None:
    """Find the shared cache's folder, if any. One with only other people's files is refused."""
    if not (named := config.compute.cache or os.environ.get("SENSEDRIFT_CACHE")):
        return None
    folder = Path(named).expanduser().resolve()
    key = "compute.cache" if config.compute.cache else "SENSEDRIFT_CACHE"
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir() or (writing and not os.access(nearest, os.W_OK)):
        raise InputError(f"{key}: {nearest} is no folder that you can write to.")
    if any(map(_holds_files, folder.glob("[!.]*"))) and not _is_cache(folder):
        raise InputError(f"{key}: {folder} holds other files. Name a folder of its own.")
    return folder


def _is_cache(folder: Path) -> bool:
    memos = chain([folder / "checksums.json"], folder.glob("survey/*.json"))
    return any(map(recall_json, memos)) or any(folder.glob(_CLAIMS))


def _holds_files(path: Path) -> bool:
    return any(map(Path.is_file, chain([path], path.rglob("[!.]*"))))
