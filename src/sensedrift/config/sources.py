"""The keys that say where text, targets and gold come from."""

import re
from itertools import permutations
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from sensedrift.config.formats import FORMATS
from sensedrift.config.periods import Periods
from sensedrift.config.section import Encoding, ExistingPath, OneOrMore, Section, Word
from sensedrift.errors import suggestion

_SHEETS = (*FORMATS["uses"].suffixes, ".txt")


class LanguageSettings(NamedTuple):
    code: str
    lemmatize: bool = True


class Columns(Section):
    """A table's or a catalogue's own names for the columns that are read."""

    text: str | None = None
    """The column with the text. By default `text`, or `sentence` for uses."""
    date: str | None = None
    """The column with the date. By default `year` or `date`."""
    document: str | None = None
    """The column that names the document. By default `document` or `id`."""
    target: str | None = None
    """For ready-made uses, the column with the word. By default `target`, `lemma` or `word`."""
    file: str | None = None
    """A catalogue's column with the files' names. By default the one that fits most files."""
    author: str | None = None
    """A catalogue's column with the author. By default one such as `author` or `author-name`."""
    title: str | None = None
    """A catalogue's column with the title. By default one such as `title`."""


class Source(Section):
    """A corpus, or a set of ready-made uses."""

    key: ClassVar[str] = "data"

    format: str = ""
    """One of the [formats](formats.md)."""
    path: ExistingPath | None = None
    """A file, a folder or a zip."""
    paths: dict[str, ExistingPath] = {}
    """A path for each period, in order of time, in place of `path` and dates: `{early: old/, late:
    new/}`. For `text`, `alto`, `table`, `tei`, `conllu`, `ukwac` and `uses`."""
    dataset: str | None = None
    """A [public set](formats.md#public-data-sets), in place of `format`."""
    version: str | None = None
    """The version of that set. By default the latest."""
    url: str | None = None
    """Another address to download that set from."""
    encoding: Encoding | None = None
    """The encoding of the files that are not UTF-8, such as `cp1252` or `utf-16`. It is never
    guessed."""
    lines: Literal["wrapped", "paragraphs", "sentences"] = "wrapped"
    """What a line of a [text file](formats.md#text) is."""
    date_pattern: Annotated[list[str], OneOrMore] = []
    """Where the year is in [files' names](formats.md#dates-in-names), if that is in doubt:
    `"letter_YYYY"`, `"YYYY-YY"` or `"YYYY/*"`. Of several, the first that fits a file counts."""
    catalogue: Annotated[list[ExistingPath] | None, OneOrMore] = None
    """One or more [tables about the files](own-corpus.md#a-catalogue), with their dates and other
    columns. By default one called `metadata` in or beside the folder. `[]` means none."""
    columns: Columns = Columns()
    metadata: Annotated[list[str], OneOrMore] = []
    """Columns to carry into the results, and to watch for a shifting mix. By default none, or for
    `tei` the `author` and `title`."""
    where: dict[str, Annotated[list[str], OneOrMore]] = {}
    """Keeps only the documents with these values, in any letter case: `{genre: [editorial]}`."""
    groups: str | None = Field(None, repr=False)  # The plan copies the top level's, for readers.
    undated: Literal["error", "skip", "keep"] = "error"
    """What to do with a document without a usable date. `skip` leaves it out, and `keep` uses it
    for type vectors only. Either gives a warning with the count."""

    @model_validator(mode="before")
    @classmethod
    def _path_for_each_period(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("path"), dict):
            return given | {"path": None, "paths": given["path"]}
        return given

    @model_validator(mode="before")
    @classmethod
    def _authors_and_titles(cls, given: Any) -> Any:
        is_tei = isinstance(given, dict) and str(given.get("format")).lower() == "tei"
        return {"metadata": ["author", "title"]} | given if is_tei else given

    @field_validator("format")
    @classmethod
    def _known_format(cls, name: str) -> str:
        if name.lower() not in FORMATS:
            raise ValueError(f'unknown format "{name}". {suggestion(name, FORMATS)}')
        return name.lower()

    @field_validator("date_pattern")
    @classmethod
    def _has_a_year(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            if not re.fullmatch(r"YYYY(,YY|,YYYY)?", ",".join(re.findall("YYYY|YY", pattern))):
                raise ValueError(
                    f'"{pattern}" needs YYYY where the year is, as in "letter_YYYY". A range has '
                    "YY or YYYY after that."
                )
        return patterns

    @model_validator(mode="after")
    def _fits_format(self) -> Self:
        if self.dataset:
            accepted: tuple[str, ...] = ("dataset", "version", "url", "path")
        elif not self.format:
            raise ValueError(f"give a dataset, or a format: {', '.join(FORMATS)}.")
        else:
            accepted = FORMATS[self.format].keys
            if "path" in accepted and bool(self.path) == bool(self.paths):
                raise ValueError(f"the format {self.format} needs a path, or else paths by period.")
        for key in self.model_dump(exclude_defaults=True):
            if key not in ("format", "undated", "periods", "groups", *accepted):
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
    def by_sentence(self) -> bool:
        """Whether its files are lists of sentences."""
        return self.lines == "sentences" or self.format == "semeval"

    @property
    def title(self) -> str:
        """The source's name as a reader is told it."""
        if self.format == "sotu":
            return "the State of the Union addresses"
        return " and ".join(path.name for path in self.paths.values()) or self.name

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
    """Its periods, written as at the top level. With `random_words: 0`, none are needed."""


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
    """A word alone stands for `{name: word}`."""

    name: Word
    """A token matches if its form or its lemma is this, in any case. So write the lemma, of each
    word in a phrase. A German noun with its capital, such as *Würde*, leaves out *würde*. *gold
    mine* also finds *gold-mine*, *goldmine* and their plurals. Ready-made uses are picked by
    name."""
    forms: list[Word] = []
    """The spellings to search for, in place of the name."""
    pos: Literal["noun", "verb", "adjective", "adverb", "name"] | None = None
    """The part of speech, for corpora with tags and for raw English or German. In a phrase it is
    that of the last word. `attack_nn` and `tip_vb` are short for a noun and a verb."""
    case_sensitive: bool = False
    """Whether the letter case must match. `bush` then misses *Bush*, even as a sentence's first
    word."""
    exact_lemma: bool = False
    """Match only tokens whose lemma is exactly the word. SemEval's own targets have this set."""
    cut: float | None = Field(None, gt=0, lt=2)
    """This word's own `clustering.cut`. A lower one gives it more senses."""
    modifier: Word | None = None
    """A [compound's](papers.md#compounds) first part, as a lemma."""
    head: Word | None = None
    """Its last part. With one, *goldmine* also finds *gold mine*."""

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str | int) else given

    @field_validator("forms", mode="before")
    @classmethod
    def _split_forms(cls, given: Any) -> Any:
        if isinstance(given, str):
            return list(filter(str.strip, re.split("[,;|]", given)))
        return given

    @property
    def searched(self) -> Self:
        """The target without the keys that play no part in finding its uses."""
        return self.model_copy(update={"cut": None}) if self.cut else self

    @property
    def is_bare(self) -> bool:
        """Whether it is only a name, without any key."""
        return self == Target(name=self.name)

    @property
    def spellings(self) -> list[str]:
        return self.forms or [self.name]

    @property
    def lemma(self) -> str:
        """What stands for the target in the views `lemma` and `toklem`."""
        return self.name if self.name in self.spellings else self.spellings[0]


class TargetFile(Section):
    """A path alone stands for `{path: …}`."""

    path: ExistingPath
    """A [target list](formats.md#other-files)."""
    encoding: Encoding | None = None
    """The file's encoding. By default UTF-8."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        if isinstance(given, str) and re.fullmatch(r"[^./]*,[^./]*", given):
            raise ValueError(f"put brackets around a list of words: [{given:.60}].")
        return {"path": given} if isinstance(given, str) else given


class TextFile(Section):
    path: ExistingPath
    encoding: Encoding | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given


def tables_in(files: list[TextFile]) -> list[TextFile]:
    """Replace each folder with its tables, skipping a spreadsheet program's lock files."""
    tables = []
    for file in files:
        inside = sorted(file.path.glob("[!.~]*")) if file.path.is_dir() else [file.path]
        if file.path.is_dir() and (odd := [p for p in inside if p.suffix.lower() not in _SHEETS]):
            raise ValueError(f"{odd[0]} is no table. Keep only tables in that folder.")
        tables += [file.model_copy(update={"path": path}) for path in inside]
    return tables


class Planted(Section):
    """A [planted word](methods.md#planted-words)."""

    host: Word
    """The word that seems to change. Alone, it is an unchanged control."""
    donor: Word | None = None
    """The word whose uses are rewritten to the host."""
    share: float = Field(0, ge=0, le=1)
    """The share of the host's uses that are replaced, from 0 to 1."""
    since: str | None = None
    """The first period with the donor's uses. By default the last."""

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
    """[Gold files](formats.md#other-files), which score the first period against the last."""

    graded: ExistingPath | None = None
    """A file with a score for each word."""
    binary: ExistingPath | None = None
    """A file with 1 (changed) or 0 for each word."""
    encoding: Encoding | None = None
    """The files' encoding. By default UTF-8."""

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.graded or self.binary):
            raise ValueError("give a graded file, a binary file, or both.")
        return self
