"""From an archive to a record that is safe to run here, and from that run to a verdict on it."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from sensedrift.cli.archives import references
from sensedrift.cli.archives.copies import Landmark, matched
from sensedrift.cli.archives.inputs import is_held
from sensedrift.cli.archives.places import CORPORA, as_source, slots, sources
from sensedrift.cli.archives.unpacking import Archive
from sensedrift.config.kinds.plugin import Plugin
from sensedrift.config.loading import checked
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.layout import RECORD, RESULTS
from sensedrift.naming import digest
from sensedrift.store.cache import link
from sensedrift.store.code import source_digest
from sensedrift.store.files import read_json, replacing, sha256, write_json
from sensedrift.store.tsv import read_tsv, write_tsv
from sensedrift.store.versions import version_of
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use

_COMPUTE = ("precision", "shards", "count_jobs", "memory_mb")  # The rest is the repeater's.
_COMPARED = ("scores", "ranking", "shares", "evaluation")
# The columns that tell a row of those tables.
_KEYS = "model target role period_a period_b measure sense period gold task method scope metric"


class Repeat:
    """A repeat of an archive. Its only paths are the archive's inputs and those the user named."""

    def __init__(
        self, archive: Archive, copies: list[str], directory: Path, *, trust: bool
    ) -> None:
        self._archive, self._folder = archive, directory.resolve() / "repeat_inputs"
        self._tables = {name: _table(archive.file(RESULTS / f"{name}.tsv")) for name in _COMPARED}
        self._archived = _checked(archive)
        if not trust:
            _refuse_plugins(self._archived)
        config = self._config = self._archived.model_dump()
        config["compute"] = {key: config["compute"][key] for key in _COMPUTE}
        self._checksums = self._moved(self._locate(copies))
        for source in sources(config):
            source["url"] = None
            if archive.index.is_numbered:
                language = Language(*self._archived.language_settings)
                source["where"] = references.with_values(as_source(source), language)

    @property
    def has_fingerprints(self) -> bool:
        return self._archive.index.is_numbered and bool(self._config["senses"])

    def restore_ids(self, uses_of: Callable[[str], Iterable[Use]]) -> None:
        """Put the uses' ids back into the tables of senses."""
        for file in self._config["senses"]:
            if not {"target", "use_id"} <= set(table := _table(file["path"])):
                raise InputError(f"{file['path']} is damaged. Get the archive again.")
            for word, printed in table.dropna(subset="use_id").groupby("target")["use_id"]:
                ids = references.ids_of(set(printed), uses_of(str(word)))
                table.loc[printed.index, "use_id"] = printed.map(ids).fillna(printed)
            self._checksums.pop(str(file["path"]), None)
            file["path"] = self._folder / digest(table.to_csv())[:8] / "senses.tsv"
            write_tsv([table], file["path"])
            self._checksums[str(file["path"])] = sha256(file["path"])

    def write_record(self) -> Path:
        """Write the record that the run starts from."""
        record = {"config": self._config, "checksums": self._checksums}
        record["versions"] = self._archive.record.versions
        write_json(record, path := self._folder / RECORD.name)
        return path

    def outcome(self, directory: Path) -> str:
        """Say whether the run's tables have the archive's cells."""
        data_name = Config(**read_json(directory / RECORD)["config"]).data.name
        differing = []
        for name, theirs in self._tables.items():
            ours = _table(directory / RESULTS / f"{name}.tsv")
            if "gold" in ours and data_name not in self._archived.gold:
                ours["gold"] = ours["gold"].replace(data_name, self._archived.data.name)
            if self._archive.index.is_numbered:  # They name documents and values.
                theirs = theirs.drop(columns="warnings", errors="ignore")
            if what := _difference(theirs, ours):
                differing.append(f"{name}.tsv ({what})")
        if not differing:
            return "The scores, the ranking, the shares and the evaluation are the archive's."
        return f"These differ from the archive's: {', '.join(differing)}.{self._other_version()}"

    def _other_version(self) -> str:
        record, version = self._archive.record, version_of("sensedrift")
        if record.code.get("digest") == source_digest():
            return ""
        theirs = record.versions.get("sensedrift", "unknown")
        same = theirs == version
        which = f"other code of {theirs}" if same else f"{theirs}, and this is {version}"
        return f" Another version of sensedrift made the archive ({which}), which can be the cause."

    def _locate(self, copies: list[str]) -> dict[str, Path]:
        """Point each path at its place here, and return those by the recorded paths."""
        archive, places, outside = self._archive, {}, []
        for slot in slots(self._config):
            if is_held(slot.path, archive.folder):
                places[slot.path] = archive.file(slot.path)
            else:
                outside.append(slot)
        landmarks = {
            name.split("/")[0]: Landmark(name.count("/"), size, archive.record.checksums[name])
            for name, size in archive.index.landmarks.items()
            if name in archive.record.checksums
        }
        places |= matched({slot.path: landmarks.get(slot.path) for slot in outside}, copies)
        for slot in outside:
            if slot.keys[0] in CORPORA and self._config[slot.keys[0]]["dataset"]:
                if slot.path not in places:
                    slot.holder[slot.key] = None  # It is downloaded again.
            elif slot.path not in places:
                raise InputError(
                    f"the archive does not hold {slot.path}, its {'.'.join(slot.keys)}. "
                    "Name your copy of it."
                )
            elif slot.keys[0] in ("data", "corpus") and not archive.index.is_numbered:
                places[slot.path] = self._renamed(places[slot.path], Path(slot.path).name)
        for slot in list(slots(self._config)):
            slot.point_at(places[slot.path])
        return places

    def _renamed(self, copy: Path, name: str) -> Path:
        """Link a lone file under its recorded name, since its documents are named after it."""
        if not copy.is_file() or name in (copy.name, "", ".."):
            return copy
        status = copy.stat()
        place = self._folder / digest(copy, status.st_size, status.st_mtime_ns)[:8] / name
        if not place.exists():
            with replacing(place) as scratch:
                link(copy, scratch)
        return place

    def _moved(self, places: dict[str, Path]) -> dict[str, str]:
        """The checksums by their files' places here. One without a place is known by content."""
        checksums = {}
        for number, (name, checksum) in enumerate(self._archive.record.checksums.items()):
            path = Path(name)
            root = next((p for p in (path, *path.parents) if p.as_posix() in places), None)
            if root and ".." not in (inner := path.relative_to(root)).parts:
                place = places[root.as_posix()] / inner
            else:
                place = self._folder / "unplaced" / str(number) / path.name.removeprefix("..")
            checksums[str(place)] = checksum
        return checksums


def _checked(archive: Archive) -> Config:
    """Validate the archive's config, with the paths as they are recorded."""
    try:
        return checked(Config, archive.record.config, archive.folder / RECORD, None)
    except (TypeError, LookupError):  # Its sweeps are read before they are checked.
        raise InputError(f"{archive.folder / RECORD} is damaged. Get the archive again.") from None


def _refuse_plugins(config: Config) -> None:
    models = [model for model in config.models.values() if isinstance(model, Plugin)]
    asked = [f"{m.name} with {m.options}" if m.options else m.name for m in models]
    if asked := [*asked, *config.added_measures]:
        raise InputError(
            f"the archive would run plugins: {', '.join(asked):.500}. "
            "If that is safe, repeat it with --trust."
        )


def _table(file: Path) -> pd.DataFrame:
    try:
        return read_tsv(file, {})
    except ValueError:
        raise InputError(f"{file} is damaged. Get the archive again.") from None


def _difference(theirs: pd.DataFrame, ours: pd.DataFrame) -> str:
    """The archive's columns that have other cells, in whatever order the rows are."""
    if len(theirs) != len(ours):
        return f"{len(ours):,} rows for {len(theirs):,}"
    keys = [name for name in _KEYS.split() if name in theirs]
    a, b = (
        table.reindex(columns=theirs.columns).astype("str").fillna("").sort_values(keys).to_numpy()
        for table in (theirs, ours)
    )
    return ", ".join(theirs.columns[(a != b).any(axis=0)])
