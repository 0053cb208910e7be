"""A word under study, with what the steps have made of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from sensedrift.change.stored import Assessed, Scored, all_scores, all_tests
from sensedrift.errors import InputError
from sensedrift.models.vectors import UseVectors
from sensedrift.naming import safe_name
from sensedrift.report import word_frames
from sensedrift.report.stored import Presented
from sensedrift.senses.census import Census
from sensedrift.senses.corrections.stored import LABELS, PICKED, Labelled
from sensedrift.senses.profile import Profile
from sensedrift.senses.stored import Counted, Described, Senses
from sensedrift.store.folders import WHOLE, F, File, Folder, Name
from sensedrift.uses.occurrences import LISTS, Blocks
from sensedrift.uses.tables import Uses

Part = Mapping[str, File[Any]]  # a step's files, by their paths in its folder


@dataclass(frozen=True, repr=False)
class Word:
    """`uses`, `senses` and `scores` are data frames. The steps read its files, when they need them.

    Its parts are named as the rules' inputs are, and each has the folders of one model or more.
    """

    name: Name
    parts: Mapping[str, Mapping[str, Part]] = field(default_factory=dict)
    metadata: tuple[str, ...] = ()  # the user's columns
    ranked_by: tuple[str, str] = ("", "")  # the model and the measure
    with_excluded: bool = False

    @property
    def uses(self) -> pd.DataFrame:
        """The sample and any other labelled uses, each with its `sense`."""
        return word_frames.uses(self.profile(), self.metadata)

    @property
    def occurrences(self) -> pd.DataFrame:
        """The same for every occurrence, with a `confidence`."""
        if not self.is_counted:
            raise InputError('this word has only a sample. Set "occurrences: all" in the config.')
        return word_frames.occurrences(self.profile(), self.blocks, self.counted, self.metadata)

    @property
    def senses(self) -> pd.DataFrame:
        """A row for each sense, with its uses in each period."""
        return word_frames.senses(self.profile())

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each model, period pair and measure. Verdicts depend on the other words too."""
        columns = "model period_a period_b measure score raw chance probability n_a n_b note"
        scores, pair = all_scores([self.scored]), ["period_a", "period_b"]
        tested = scores[pair].merge(all_tests([self.assessed]), how="left", on=pair)
        ranked = scores["model"].eq(self.ranked_by[0]) & scores["measure"].eq(self.ranked_by[1])
        return scores.assign(probability=tested["probability"].where(ranked))[columns.split()]

    def __repr__(self) -> str:
        return f"<Word {self.name.target!r}>"

    def _repr_html_(self) -> str:
        return word_frames.as_html(self.name.target, self.senses)

    @property
    def sample(self) -> Uses:
        return self.file("uses", Uses)

    @property
    def embedded(self) -> UseVectors:
        return self.file("vectors", UseVectors)

    @property
    def clustered(self) -> Senses:
        return self.file("senses", Senses)

    @property
    def labelled(self) -> Labelled | None:
        return self.file("labelled", Labelled, LABELS) if self.has("labelled", LABELS) else None

    @property
    def picked(self) -> Uses:
        """The uses beyond the sample that its labels name."""
        return self.file("labelled", Uses, PICKED)

    @property
    def scored(self) -> Scored:
        return self.file("scored", Scored)

    @property
    def assessed(self) -> Assessed:
        return self.file("assessed", Assessed)

    @property
    def block_list(self) -> Blocks:
        return self.file("occurrences", Blocks, LISTS)

    @property
    def blocks(self) -> list[Uses]:
        """All its occurrences."""
        return [
            self.piece(n).file("occurrences", Uses) for n in range(self.block_list.header.blocks)
        ]

    @property
    def beyond_sample(self) -> list[Uses]:
        return [
            *([self.picked] if self.labelled else []),
            *(self.blocks if self.is_counted else []),
        ]

    @property
    def is_counted(self) -> bool:
        """Whether its every occurrence has a sense."""
        return self.has("counted")

    @property
    def counted(self) -> Counted:
        return self.file("counted", Counted)

    @property
    def census(self) -> Census:
        return Census.of(self.sample.header, self.block_list, self.blocks, self.counted)

    @property
    def presented(self) -> Presented:
        return self.file("presented", Presented)

    def profile(self) -> Profile:
        collocates = self.counted.header.collocates if self.is_counted else []
        return Profile.load(self.sample, self.file("described", Described), collocates)

    def under(self, model: str) -> Self:
        """Narrow it to one model's vectors and senses. Otherwise the first model's are meant."""
        folder = safe_name(model)
        parts = {p: {folder: self.parts.get(p, {}).get(folder, {})} for p in ("vectors", "senses")}
        return replace(self, parts={**self.parts, **parts})

    @property
    def whole(self) -> Self:
        """With any uses that the user excluded."""
        return replace(self, with_excluded=True)

    def piece(self, key: object) -> Self:
        """Turn to a block of its occurrences, or to a further text that the user labelled."""
        return replace(self, name=self.name.piece(key))

    def has(self, part: str, within: str = "") -> bool:
        return f"{within}/{self.name.file}".lstrip("/") in self._files(part)

    def file(self, part: str, kind: type[F], within: str = "") -> F:
        within = WHOLE if self.with_excluded and self.has(part, WHOLE) else within
        return kind.of(self._files(part)[f"{within}/{self.name.file}".lstrip("/")])

    def in_key(self) -> object:
        """A lone folder's name is left out, so that renaming a model computes nothing."""
        return sorted(
            (part, folder * (len(folders) > 1), name, file.checksum)
            for part, folders in self.parts.items()
            for folder, files in folders.items()
            for name, file in files.items()
        )

    def _files(self, part: str) -> Part:
        return next(iter(self.parts.get(part, {}).values()), {})


def words_in(**parts: Iterable[Folder]) -> list[Word]:
    """Give each word of the first part its files in all parts, in the order of the files' names."""
    names: dict[str, Name] = {}
    by_word: dict[str, dict[str, dict[str, dict[str, File[Any]]]]] = {}
    for number, (part, folders) in enumerate(parts.items()):
        for folder in folders:
            model = folder.path.parent.name  # The path ends in `<model>/<shard>`.
            for path, file in folder.files.items():
                if name := file.known_name:
                    for word in {name.target, name.owner}:
                        models = by_word.setdefault(word, {}).setdefault(part, {})
                        models.setdefault(model, {})[path] = file
                    if not number and "/" not in path:
                        names[path] = name
    return [Word(name, by_word[name.target]) for _, name in sorted(names.items())]
