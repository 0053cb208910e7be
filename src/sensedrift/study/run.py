"""A finished run's tables, uses and vectors."""

from collections import Counter
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.settings import Measuring
from sensedrift.errors import InputError, suggestion
from sensedrift.layout import FORMER, RECORD, RESULTS, WORK
from sensedrift.models.vectors import Vectors
from sensedrift.naming import safe_name
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import Profile
from sensedrift.spelling import match_names
from sensedrift.store import manifests
from sensedrift.store.files import read_json
from sensedrift.store.folders import F, File
from sensedrift.store.frames import typed
from sensedrift.store.tsv import read_tsv
from sensedrift.study.steps.score import Scoring, score_rows
from sensedrift.study.word import Word
from sensedrift.text.dates import period_pairs
from sensedrift.uses.tables import GOLD_COLUMNS, Uses, uses_table

_COUNTS = "changed n_a n_b frequency sense uses year studied n n_gold unknown_to_model read tokens"
_COUNTS += (
    " decided followed merged occurrences followed_in_all uses_a uses_b reused assigned_sense"
    " guessed annotators disputed ruled documents"
)
_FRACTIONS = (
    "score threshold p q ci_low ci_high percentile chance raw probability share support shift value"
    " sense_shift misfit context_shift log_likelihood per_million confidence share_a share_b"
    " per_million_low per_million_high precision precision_low precision_high recall recall_low"
    " recall_high alpha"
)
_NUMBERS = dict.fromkeys(_COUNTS.split(), "Int64") | dict.fromkeys(_FRACTIONS.split(), "float64")
# These have columns that the user names, or a `value` that is text.
_OWN_NUMBERS = {"senses": ["sense", "year"], "metadata": ["sense", "uses", "share"], "models": []}
_SCORES = dict.fromkeys(["model", "target", "role", "period_a", "period_b", "measure"], "str")
_SCORES |= {"score": "float64", "raw": "float64"}


def load(directory: Path | str = ".") -> "Run":
    """The run in a folder: the one that holds `results`, or `results` itself under any name."""
    for results in (Path(directory, RESULTS), Path(directory)):
        if (results / RECORD.name).is_file():
            return Run(results)
    if Path(directory, FORMER).exists():
        raise InputError(
            f"the study in {Path(directory).resolve()} is unfinished: a run has begun to change "
            "it. Run it again, or wait for that run."
        )
    raise InputError(
        f"there is no finished run in {Path(directory).resolve()}. "
        "Name the folder that holds results/, or start one with `sensedrift run`."
    )


class Run:
    def __init__(self, results: Path) -> None:
        self.results = results
        self.record = read_json(results / RECORD.name)
        self.periods: list[str] = list(self.record["periods"])
        self.models: list[str] = list(self.record["config"]["models"])
        self._config, self._work = self.record["config"], results / WORK.name
        self._folder = cache(_Stored)

    def table(self, name: str) -> pd.DataFrame:
        """One of the `.tsv` files, such as `ranking`. Words like "null" stay words."""
        if name not in (names := sorted(file.stem for file in self.results.glob("*.tsv"))):
            raise InputError(f'there is no table "{name}". {suggestion(name, names)}')
        numbers = {key: _NUMBERS[key] for key in _OWN_NUMBERS.get(name, _NUMBERS)}
        table = read_tsv(self.results / f"{name}.tsv", numbers)
        for column in table.columns[3:] if name == "models" else ():
            with suppress(ValueError):
                table[column] = pd.to_numeric(table[column])
        return table

    @cached_property
    def targets(self) -> list[str]:
        return self.words("target")

    def words(self, role: str) -> list[str]:
        """The targets, or the `planted` words."""
        names = (Uses(file).name for file in self._use_files)
        return sorted(name.target for name in names if name.role == role)

    def gold(self, target: str) -> pd.DataFrame:
        """A row for each of `uses(target)`, with its `gold_sense` and people's `ratings`."""
        uses = [shown.use for shown in self.profile(target).all_uses]
        table = uses_table(uses).select(GOLD_COLUMNS).to_pandas()
        return table.set_index("use_id").loc[[use.id for use in uses]].reset_index()

    def uses(self, target: str) -> pd.DataFrame:
        """Give a row for each use, with its `sense`. The target is `text[start:end]`."""
        return self.word(target).uses

    def occurrences(self, target: str) -> pd.DataFrame:
        """Give the same for every occurrence, with a `confidence`."""
        return self.word(target).occurrences

    def vectors(self, target: str, model: str | None = None, *, compared: bool = False) -> Vectors:
        """Give a row for each of `uses(target)`. One without a vector, or not sampled, has NaN.

        They are the model's own, or those that are `compared`, with any masked view joined to them.
        """
        if model and model not in self.models:
            raise InputError(f'there is no model "{model}". {suggestion(model, self.models)}')
        word = self.word(target)
        file = self._in_step(word, word.under(model or self._config["primary"]).embedded)
        vectors = with_masked(file.read(), file.masked() if compared else None)
        rows = [-1 if use.row is None else use.row for use in word.profile().all_uses]
        return np.pad(vectors, [(0, 1), (0, 0)], constant_values=np.nan)[rows]

    def rescore(self) -> pd.DataFrame:
        """Score the targets under every model anew, from the stored vectors and senses."""
        pairs, least = (
            period_pairs(self.periods, bool(self.groups)),
            self._config["change"]["min_uses"],
        )
        measuring = Measuring(periods=self.periods, min_uses=least, pairs=pairs)
        given = Scoring(measuring=measuring, models=self.models, primary=self._config["primary"])
        words = (self.word(Uses(file).name.target) for file in self._use_files)
        return typed(
            (w.name._asdict() | row for w in words for row in score_rows(w, given)), _SCORES
        )

    def word(self, target: str) -> Word:
        """Letter case and `_nn` may differ, if that leaves no doubt."""
        file = self._use_file(target)
        shard, primary = file.parent.name, safe_name(self._config["primary"])
        models = list(dict.fromkeys([primary, *map(safe_name, self.models)]))
        followed = (self._work / "followed" / primary / shard).is_dir()
        places = {
            "uses": {"": "uses/"},
            "vectors": {model: f"vectors/{model}/" for model in models},
            "senses": {
                m: f"{'followed' if followed and m == primary else 'senses'}/{m}/" for m in models
            },
            "described": {"": f"described/{primary}/"},
        } | (
            {
                "occurrences": {"": "uses/all"},
                "counted": {"": "counted/"},
                "audited": {"": "audited/"},
            }
            if self._config.get("occurrences")
            else {}
        )
        parts = {
            part: {
                model: self._folder(self._work / f"{start}{shard}")
                for model, start in starts.items()
            }
            for part, starts in places.items()
        }
        word = Word(parts["uses"][""][file.name].name, parts, tuple(self.metadata))
        if self._counts(word.name.target) and not word.is_counted:
            raise _unfinished(self._work)
        senses = self._in_step(word, word.clustered).labels(self._config["clustering"]["method"])
        if Counter(senses[senses >= 0].tolist()) != Counter(
            m["sense"] for m in word.profile().members
        ):
            raise _unfinished(self._work)
        return word

    def profile(self, target: str) -> Profile:
        """Give its senses, with their examples."""
        return self.word(target).profile()

    def frequencies(self, profile: Profile) -> Frequencies | None:
        word = self.word(profile.name.target)
        return Frequencies(word.counted.header, len(profile.senses)) if word.is_counted else None

    def _counts(self, target: str) -> bool:
        counting = self._config.get("occurrences")
        return bool(counting) and target in (counting.get("targets") or [target])

    @property
    def groups(self) -> str | None:
        return self._config.get("groups")

    @property
    def metadata(self) -> list[str]:
        return list(self._config["data"]["metadata"])

    @cached_property
    def _use_files(self) -> list[Path]:
        if not (files := sorted(self._work.glob("uses/[0-9]*/*.parquet"))):
            raise _unfinished(self._work)
        return files

    def _use_file(self, target: str) -> Path:
        if exact := next(self._work.glob(f"uses/[0-9]*/{safe_name(target)}.parquet"), None):
            return exact
        name = match_names([target], self.targets).get(target)
        if name is None:
            raise InputError(
                f'this run has no word "{target}". {suggestion(target, self.targets)} To study it, '
                "add it to targets in the config, or after --targets, and run again."
            )
        return self._use_file(name)

    def _in_step(self, word: Word, file: F) -> F:
        """Refuse a later stage's file that has other rows than the word's sample."""
        if file.column("use_id") != word.sample.column("use_id"):
            raise _unfinished(self._work)
        return file


class _Stored(dict[str, File[Any]]):
    """A job's folder, whose files are looked for when they are needed. It may lack a manifest."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __contains__(self, name: object) -> bool:
        return (self._path / str(name)).exists()

    def __missing__(self, name: str) -> File[Any]:
        if name not in self:
            raise _unfinished(self._path)
        stamp = self._manifest and self._manifest.files.get(name)
        return File(self._path / name, stamp.checksum if stamp else None)

    @cached_property
    def _manifest(self) -> manifests.Manifest | None:
        return manifests.read(self._path)


def _unfinished(folder: Path) -> InputError:
    return InputError(
        f"{folder} is missing, or a later run has not finished with it. Run it again."
    )
