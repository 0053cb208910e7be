"""The parts of a job's settings that lie outside the study. In a key, no place counts."""

from pathlib import Path
from typing import Any

from sensedrift.config.sources import LanguageSettings, Source, Target, source_from
from sensedrift.store.settings import ByWord, Settings, UserFile
from sensedrift.text.dates import Periods
from sensedrift.text.formats.entries import Listed


class Checkpoint(Settings):
    name: str
    folder: Path
    revision: str
    files: list[UserFile]  # where the folder is the user's own
    megabytes: float

    def in_key(self) -> str:
        return self.revision


class Hardware(Settings):
    device: str
    precision: str

    def in_key(self) -> str:
        return self.precision


class Text(Settings):
    """Some of a source's files."""

    key: str  # in the config
    source_keys: dict[str, Any]
    files: list[UserFile]
    listed: dict[str, Listed]
    language: LanguageSettings
    reader: str  # a digest of its code

    @property
    def source(self) -> Source:
        return source_from(self.key, self.source_keys)

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.files]

    def in_key(self) -> object:
        """Key each file also by its period and its path in the source, which name documents."""
        source, named = self.source, []
        for file in self.files:
            period, root = source.root_of(file.path)
            named.append([period, file.path.name, file.path.relative_to(root).as_posix(), file])
        how = source.model_dump(exclude={"path", "paths", "url", "periods", "catalogue"})
        return how, named, self.listed, self.language, self.reader


class Searched(Settings):
    """A shard's listed words, and where all their uses are."""

    searched: ByWord[Target]
    periods: Periods
    language: LanguageSettings
    ready_made: Text | None

    def target(self, name: str) -> Target:
        """Give a listed target, or a plain one for a discovered word."""
        return self.searched.get(name) or Target(name=name)


class Sampling(Settings):
    """How uses are drawn."""

    periods: Periods
    language: LanguageSettings
    seed: int
