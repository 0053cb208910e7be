"""A finished run's tables, uses and vectors."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.errors import InputError, suggestion
from sensedrift.layout import FORMER, RECORD, RESULTS, WORK
from sensedrift.models.vectors import Vectors, read_vectors
from sensedrift.naming import safe_name
from sensedrift.report.use_rows import use_rows, with_metadata
from sensedrift.senses.comparing import read_compared
from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import Profile
from sensedrift.senses.stored import Counted, Described, Senses
from sensedrift.spelling import match_names
from sensedrift.store import manifests
from sensedrift.store.files import read_json, read_table, sha256
from sensedrift.store.frames import read_frame, typed
from sensedrift.store.tsv import read_tsv
from sensedrift.text.dates import period_pairs
from sensedrift.uses.occurrences import LISTS, Blocks
from sensedrift.uses.tables import GOLD_COLUMNS, Uses, uses_table

_COUNTS = "changed n_a n_b frequency sense uses year studied n n_gold unknown_to_model read tokens"
_COUNTS += " decided followed merged occurrences followed_in_all"
_FRACTIONS = (
    "score threshold p q ci_low ci_high percentile chance raw probability share support shift value"
    " sense_shift misfit context_shift log_likelihood per_million confidence"
)
_NUMBERS = dict.fromkeys(_COUNTS.split(), "Int64") | dict.fromkeys(_FRACTIONS.split(), "float64")
# These have columns that the user names, or a `value` that is text.
_OWN_NUMBERS = {"senses": ["sense", "year"], "metadata": ["sense", "uses", "share"], "models": []}
_SCORES = dict.fromkeys(["model", "target", "role", "period_a", "period_b", "measure"], "str")
_SCORES |= {"score": "float64", "raw": "float64"}
_STORED = ["use_id", "period", "year", "document", "text", "start", "end", "metadata"]
_USE_COLUMNS = dict.fromkeys([*_STORED, "sense", "sense_name", "source", "subsense"], "str")
_USE_COLUMNS |= {
    "year": "Int64",
    "start": "int32",
    "end": "int32",
    "sense": "Int64",
    "sampled": "bool",
}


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
        self._manifests: dict[Path, manifests.Manifest | None] = {}

    def table(self, name: str) -> pd.DataFrame:
        """One of the `.tsv` files, such as `ranking`. Words like "null" stay words."""
        if name not in (names := sorted(file.stem for file in self.results.glob("*.tsv"))):
            raise InputError(f'there is no table "{name}". {suggestion(name, names)}')
        own = {key: _NUMBERS[key] for key in _OWN_NUMBERS.get(name, _NUMBERS)}
        table = read_tsv(self.results / f"{name}.tsv", own)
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
        uses = [one.use for one in self.profile(target).all_uses]
        table = uses_table(uses).select(GOLD_COLUMNS).to_pandas()
        return table.set_index("use_id").loc[[use.id for use in uses]].reset_index()

    def uses(self, target: str) -> pd.DataFrame:
        """A row for each use, with its `sense`. The target is `text[start:end]`."""
        uses = typed(use_rows(self.profile(target)), _USE_COLUMNS)
        return with_metadata(uses, uses.pop("metadata"), self.metadata)

    def occurrences(self, target: str) -> pd.DataFrame:
        """The same for every occurrence, with a `confidence`."""
        if not self.has_occurrences:
            raise InputError(
                'this run has only a sample. Set "occurrences: all", and run it again.'
            )
        file, word = self._use_file(target), self.profile(target)
        shard = self._work / "uses" / f"all{file.parent.name}"
        pieces = Blocks(self._whole(shard / LISTS / file.name)).names
        blocks = [read_frame(self._whole(shard / name.file), _STORED) for name in pieces]
        found = read_frame(self._whole(self._work / "counted" / file.parent.name / file.name))
        shown = typed(use_rows(word), _USE_COLUMNS).set_index("use_id")
        uses = pd.concat(blocks or [shown[:0].reset_index()[_STORED]], ignore_index=True).join(
            found
        )
        uses = uses[~uses["use_id"].isin(word.excluded)].reset_index(drop=True)
        uses = uses.join(shown[["source", "subsense", "sampled"]], on="use_id")
        uses["sense"] = uses["sense"].where(uses["sense"] >= 0)
        uses["sense_name"] = uses["sense"].map(word.names)
        columns = _USE_COLUMNS | {"confidence": "float64"}
        uses = uses.fillna({"source": "model", "sampled": False})[list(columns)].astype(columns)
        return with_metadata(uses, uses.pop("metadata"), self.metadata)

    def vectors(self, target: str, model: str | None = None, *, compared: bool = False) -> Vectors:
        """A row for each of `uses(target)`. One without a vector, or not in the sample, has NaN.

        They are the model's own, or those that are `compared`, with any masked view joined to them.
        """
        if model and model not in self.models:
            raise InputError(f'there is no model "{model}". {suggestion(model, self.models)}')
        file = self._beside(self._use_file(target), "vectors", model)
        found = read_compared(file) if compared else read_vectors(file)
        rows = [-1 if one.row is None else one.row for one in self.profile(target).all_uses]
        return np.pad(found, [(0, 1), (0, 0)], constant_values=np.nan)[rows]

    def rescore(self) -> pd.DataFrame:
        """The targets' scores under every model, anew from the stored vectors and senses."""
        from sensedrift.change.documents import dealt_for_chance
        from sensedrift.change.scoring import score_target

        rows = []
        for file, model in product(map(self._whole, self._use_files), self.models):
            uses, header = Uses(file).read(), Uses(file).header
            scores = score_target(
                [str(use.period) for use in uses],
                read_compared(self._beside(file, "vectors", model)),
                senses.clusterings() if (senses := self._senses(file, model)) else pd.DataFrame(),
                periods=self.periods,
                min_uses=self._config["change"]["min_uses"],
                documents=dealt_for_chance(uses, header.documents),
                more_pairs=period_pairs(self.periods, bool(self.groups)),
            )
            rows += [{"model": model, **Uses(file).name._asdict(), **row} for row in scores]
        return typed(rows, _SCORES)

    def profile(self, target: str) -> Profile:
        """Its senses, with their examples."""
        file = self._use_file(target)
        found = Profile.load(Uses(file), Described(self._place(file, "described")))
        if not (own := self._senses(file, self._config["primary"])):
            raise self._unfinished()
        senses = own.labels(self._config["clustering"]["method"])
        if Counter(senses[senses >= 0].tolist()) != Counter(one["sense"] for one in found.members):
            raise self._unfinished()
        return found

    def frequencies(self, word: Profile) -> Frequencies | None:
        if not self.has_occurrences:
            return None
        file = self._use_file(word.name.target)
        counted = Counted(self._whole(self._work / "counted" / file.parent.name / file.name))
        return Frequencies(counted.header, len(word.senses))

    @property
    def has_occurrences(self) -> bool:
        return bool(self._config.get("occurrences"))

    @property
    def groups(self) -> str | None:
        return self._config.get("groups")

    @property
    def metadata(self) -> list[str]:
        return list(self._config["data"]["metadata"])

    @cached_property
    def _use_files(self) -> list[Path]:
        if not (files := sorted(self._work.glob("uses/[0-9]*/*.parquet"))):
            raise self._unfinished()
        return files

    def _use_file(self, target: str) -> Path:
        """Letter case and `_nn` may differ, if that leaves no doubt."""
        if exact := next(self._work.glob(f"uses/[0-9]*/{safe_name(target)}.parquet"), None):
            return self._whole(exact)
        name = match_names([target], self.targets).get(target)
        if name is None:
            raise InputError(
                f'this run has no word "{target}". {suggestion(target, self.targets)} To study it, '
                "add it to targets in the config, or after --targets, and run again."
            )
        return self._use_file(name)

    def _senses(self, uses: Path, model: str) -> Senses | None:
        """With the user's corrections. A model that needed no senses has none."""
        for stage in "followed", "senses":
            if (self._work / stage / safe_name(model) / uses.parent.name).is_dir():
                return Senses(self._beside(uses, stage, model))
        return None

    def _place(self, uses: Path, stage: str, model: str | None = None) -> Path:
        folder = self._work / stage / safe_name(model or self._config["primary"])
        return self._whole(folder / uses.parent.name / uses.name)

    def _beside(self, uses: Path, stage: str, model: str | None = None) -> Path:
        """A later stage's file, which has to have the same rows."""
        file = self._place(uses, stage, model)
        if read_table(file, ["use_id"])[0] != read_table(uses, ["use_id"])[0]:
            raise self._unfinished()
        return file

    def _whole(self, file: Path) -> Path:
        """Format 1 has no checksums."""
        if not file.exists():
            raise self._unfinished()
        if file.parent not in self._manifests:
            self._manifests[file.parent] = manifests.read(file.parent)
        stamp = (manifest := self._manifests[file.parent]) and manifest.files.get(file.name)
        if stamp and sha256(file) != stamp.checksum:
            with suppress(OSError):
                file.touch()  # The next run then looks at it.
            raise InputError(f"{file} is damaged. Run it again.")
        return file

    def _unfinished(self) -> InputError:
        return InputError(
            f"{self._work} is missing, or a later run has not finished with it. Run it again."
        )
