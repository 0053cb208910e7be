"""The keys that say where text, targets and gold come from."""

import re
from itertools import permutations
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from sensedrift.config.section import Encoding, ExistingPath, OneOrMore, Periods, Section, Word
from sensedrift.corpora.formats import FORMATS
from sensedrift.errors import suggestion


class Columns(Section):
    """A table's own names for the columns that are read."""

    text: str | None = None
    date: str | None = None
    document: str | None = None
    target: str | None = None


class Source(Section):
    """A corpus, or a set of ready-made uses."""

    key: ClassVar[str] = "data"

    format: str = ""
    path: ExistingPath | None = None
    paths: dict[str, ExistingPath] = {}
    dataset: str | None = None
    version: str | None = None
    url: str | None = None
    encoding: Encoding | None = None
    lines: Literal["wrapped", "paragraphs", "sentences"] = "wrapped"
    columns: Columns = Columns()
    metadata: Annotated[list[str], OneOrMore] = []
    where: dict[str, Annotated[list[str], OneOrMore]] = {}
    undated: Literal["error", "skip", "keep"] = "error"

    @model_validator(mode="before")
    @classmethod
    def _path_for_each_period(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("path"), dict):
            return given | {"path": None, "paths": given["path"]}
        return given

    @field_validator("format")
    @classmethod
    def _known_format(cls, name: str) -> str:
        if name.lower() not in FORMATS:
            raise ValueError(f'unknown format "{name}". {suggestion(name, FORMATS)}')
        return name.lower()

    @model_validator(mode="after")
    def _fits_format(self) -> Self:
        if self.dataset:
            accepted: tuple[str, ...] = ("dataset", "version", "url", "path")
        elif not self.format:
            raise ValueError(f"give a dataset, or a format: {', '.join(FORMATS)}.")
        elif "path" in (accepted := FORMATS[self.format].keys) and bool(self.path) == bool(
            self.paths
        ):
            raise ValueError(f"the format {self.format} needs a path, or else paths by period.")
        for key in self.model_dump(exclude_defaults=True):
            if key not in ("format", "undated", "periods", *accepted):
                raise ValueError(
                    f'{self.dataset or self.format} has no use for "{key}". Remove it.'
                )
        for a, b in permutations(self.paths.values(), 2):
            if a.is_relative_to(b):
                raise ValueError(f"the paths of two periods overlap: {a} and {b}.")
        return self

    @property
    def roots(self) -> dict[str | None, Path]:
        """The source's files or folders, by period where the config says so."""
        return {None: self.path} if self.path else dict(self.paths.items())

    def root_of(self, file: Path) -> tuple[str | None, Path]:
        return next(item for item in self.roots.items() if file.is_relative_to(item[1]))

    @property
    def name(self) -> str:
        """What the source and its own gold are called."""
        if self.dataset:
            return f"{self.dataset}-{self.version}"
        return self.path.name.removesuffix(".zip") if self.path else self.format


class Reference(Source):
    """The corpus for type vectors. It needs no dates."""

    key: ClassVar[str] = "reference"

    undated: Literal["error", "skip", "keep"] = "keep"


class Background(Source):
    """The corpus for random words and pseudowords. Its periods stand for the data's, in order."""

    key: ClassVar[str] = "corpus"

    periods: Periods = {}


class OwnLabels(Source):
    """Ready-made uses with senses, to train on."""

    key: ClassVar[str] = "train.uses"

    undated: Literal["error", "skip", "keep"] = "keep"

    @model_validator(mode="after")
    def _has_senses(self) -> Self:
        if self.dataset or not FORMATS[self.format].ready_made:
            raise ValueError("give the path of uses with senses, in the format uses or wug.")
        return self


def source_from(key: str, settings: dict[str, Any]) -> Source:
    kinds = {kind.key: kind for kind in (Source, Reference, Background, OwnLabels)}
    return kinds[key].model_validate(settings)


class Target(Section):
    """A word or phrase to study."""

    name: Word
    forms: list[Word] = []
    pos: Literal["noun", "verb", "adjective", "adverb", "name"] | None = None
    case_sensitive: bool = False
    exact_lemma: bool = False
    modifier: Word | None = None
    head: Word | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str | int) else given

    @field_validator("forms", mode="before")
    @classmethod
    def _split_forms(cls, given: Any) -> Any:
        return (
            list(filter(str.strip, re.split("[,;|]", given))) if isinstance(given, str) else given
        )

    @property
    def spellings(self) -> list[str]:
        return self.forms or [self.name]

    @property
    def lemma(self) -> str:
        """What stands for the target in the views `lemma` and `toklem`."""
        return self.name if self.name in self.spellings else self.spellings[0]


class TargetFile(Section):
    path: ExistingPath
    encoding: Encoding | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given


class Planted(Section):
    """A host word, a share of whose uses are the donor's, `since` a period or in the last."""

    host: Word
    donor: Word | None = None
    share: float = Field(0, ge=0, le=1)
    since: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if bool(self.donor) != bool(self.share):
            raise ValueError("give both donor and share, or neither for an unchanged control.")
        if self.donor and self.donor.lower() == self.host.lower():
            raise ValueError("host and donor must be different words.")
        return self

    @property
    def name(self) -> str:
        change = f"{100 * self.share:g}% {self.donor}" if self.donor else "nothing"
        since = f" since {self.since}" if self.since else ""
        return f"{self.host} (planted: {change}{since})"


class GoldFiles(Section):
    graded: ExistingPath | None = None
    binary: ExistingPath | None = None
    encoding: Encoding | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.graded or self.binary):
            raise ValueError("give a graded file, a binary file, or both.")
        return self
