"""A finished run's tables, uses and vectors."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pandas as pd

from sensedrift.clustering.comparing import read_compared
from sensedrift.clustering.stored import Described
from sensedrift.errors import InputError, suggestion
from sensedrift.layout import FORMER, RECORD, RESULTS, WORK
from sensedrift.models.vectors import Vectors, read_vectors
from sensedrift.naming import safe_name
from sensedrift.report.senses import Portrait
from sensedrift.report.use_rows import with_metadata
from sensedrift.running import manifests
from sensedrift.spelling import match_names
from sensedrift.stored.files import read_json, read_table, sha256
from sensedrift.stored.frames import read_frame
from sensedrift.stored.tsv import read_tsv
from sensedrift.uses.tables import GOLD_COLUMNS, Uses

_COUNTS = "changed n_a n_b frequency sense uses year studied n n_gold unknown_to_model read"
_FRACTIONS = (
    "score threshold p q ci_low ci_high percentile chance raw probability share support shift value"
    " sense_shift misfit context_shift"
)
_NUMBERS = dict.fromkeys(_COUNTS.split(), "Int64") | dict.fromkeys(_FRACTIONS.split(), "float64")
_USE_COLUMNS = ["use_id", "period", "year", "document", "text", "start", "end", "metadata"]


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
        numbers = (
            {key: _NUMBERS[key] for key in ("sense", "year")} if name == "senses" else _NUMBERS
        )
        return read_tsv(self.results / f"{name}.tsv", numbers)

    @cached_property
    def targets(self) -> list[str]:
        return self.words("target")

    def words(self, role: str) -> list[str]:
        """The targets, or the `planted` words."""
        names = (Uses(file).name for file in self._use_files)
        return sorted(name.target for name in names if name.role == role)

    def gold(self, target: str) -> pd.DataFrame:
        """A row for each of `uses(target)`, with its `gold_sense` and people's `ratings`."""
        return read_frame(self._use_file(target), GOLD_COLUMNS)

    def uses(self, target: str) -> pd.DataFrame:
        """A row for each use, with its `sense`. The target is `text[start:end]`."""
        file = self._use_file(target)
        uses = read_frame(file, _USE_COLUMNS).astype({"year": "Int64"})
        uses["sense"] = pd.Series(self._senses(file), dtype="Int64")
        return with_metadata(uses, uses.pop("metadata"), self.metadata)

    def vectors(self, target: str, model: str | None = None, *, compared: bool = False) -> Vectors:
        """A row for each of `uses(target)`. A use without a vector has NaN.

        They are the model's own, or those that are `compared`, with any masked view joined to them.
        """
        if model and model not in self.models:
            raise InputError(f'there is no model "{model}". {suggestion(model, self.models)}')
        file = self._beside(self._use_file(target), "vectors", model)
        return read_compared(file) if compared else read_vectors(file)

    def portrait(self, target: str) -> Portrait:
        """Its senses, with their examples."""
        file = self._use_file(target)
        found = Portrait.load(Uses(file), Described(self._place(file, "described")))
        sizes = Counter(sense for sense in self._senses(file) if sense is not None)
        if sizes != Counter({sense["sense"]: sense["uses"] for sense in found.senses}):
            raise self._unfinished()
        return found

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
            raise InputError(f'this run has no word "{target}". {suggestion(target, self.targets)}')
        return self._use_file(name)

    def _senses(self, uses: Path) -> list[int | None]:
        method = self._config["clustering"]["method"]
        return list(read_table(self._beside(uses, "senses"))[method].to_pylist())

    def _place(self, uses: Path, stage: str, model: str | None = None) -> Path:
        folder = self._work / stage / safe_name(model or self._config["primary"])
        if not (file := folder / uses.parent.name / uses.name).exists():
            raise self._unfinished()
        return self._whole(file)

    def _beside(self, uses: Path, stage: str, model: str | None = None) -> Path:
        """A later stage's file, which has to have the same rows."""
        file = self._place(uses, stage, model)
        if read_table(file, ["use_id"])[0] != read_table(uses, ["use_id"])[0]:
            raise self._unfinished()
        return file

    def _whole(self, file: Path) -> Path:
        """Format 1 has no checksums."""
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
