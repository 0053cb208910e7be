"""Look at the user's files and machine before any long work, and remember what was seen."""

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
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from platformdirs import user_cache_path
from pydantic import TypeAdapter

from sensedrift.config.formats import FORMATS
from sensedrift.config.sources import LanguageSettings, Source
from sensedrift.naming import digest
from sensedrift.store.checksums import checksums
from sensedrift.store.code import module_digest
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.permissions import open_to_group
from sensedrift.text.formats.reading import survey
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.records import Gold
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date

T = TypeVar("T")


class Inputs:
    def __init__(self, cache: Path, remember: bool = True) -> None:
        self._cache, self._remembers = cache, remember
        self.checksums: dict[str, str] = {}

    def checksum(self, files: list[Path]) -> list[str]:
        """Each file's SHA-256, which the run's record gets too."""
        self.checksums |= (found := checksums(files, self._cache, self._remembers))
        return [found[str(file)] for file in files]

    def survey(self, source: Source, files: list[Path], language: LanguageSettings) -> Survey:
        code = module_digest("text.formats.reading", f"text.formats.{source.format}")
        tools = Language(*language)
        read_as = language if FORMATS[source.format].ready_made else None  # No other survey asks.
        key = digest(
            code, source.model_dump(), read_as, list(source.paths), files, self.checksum(files)
        )
        memo_file = self._cache / "survey" / f"{key}.json"
        if memo := recall_json(memo_file):
            dates = Counter({Date(*date): count for date, count in memo.pop("dates")})
            golds = TypeAdapter(list[Gold]).validate_python(memo.pop("golds"))
            excerpts = {Date(*date): own for date, own in memo.pop("excerpts")}
            return Survey(dates=dates, golds=golds, excerpts=excerpts, **memo)
        result = survey(source, files, tools)
        plain = {"dates": list(result.dates.items()), "golds": list(map(asdict, result.golds))}
        self._note(vars(result) | plain | {"excerpts": list(result.excerpts.items())}, memo_file)
        return result

    def about_language(self, find: Callable[[], T], *content: object) -> T:
        """What `find` makes of the content. It is remembered, because dictionaries load slowly."""
        code = module_digest("text.language.identifying")
        memo_file = self._cache / "survey" / f"{digest(code, content)}.json"
        if not (memo := recall_json(memo_file)):
            self._note(memo := {"found": find()}, memo_file)
        return cast(T, memo["found"])

    @staticmethod
    def precision(device: str, warnings: list[str]) -> str:
        """The fastest precision here. It is remembered, because asking torch takes seconds."""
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
