"""The keys for finding words, their senses and their change."""

from typing import Annotated, Literal, Self

from pydantic import (
    Discriminator,
    Field,
    NonNegativeInt,
    PositiveInt,
    Tag,
    field_validator,
    model_validator,
)

from sensedrift import plugins
from sensedrift.config.clusterings import CLUSTERINGS
from sensedrift.config.kinds.sense_tuned import Size
from sensedrift.config.section import ExistingPath, OneOrMore, Section, Word
from sensedrift.errors import suggestion

SENSE_MEASURES = tuple(f"jsd_{name}" for name in sorted(CLUSTERINGS))
MEASURES = ("apd", "prt", "amd", "samd", *SENSE_MEASURES)
TESTED = ("probability", "significance")  # the verdicts that replace the measure's own rule
CONFIRMED = "confirmed"  # the verdict that keeps that rule, and asks for the test as well
Deviations = Annotated[
    Annotated[float, Tag("<all>")] | Annotated[dict[str, float], Tag("<by model>")],
    Discriminator(lambda given: "<by model>" if isinstance(given, dict) else "<all>"),
]


class Discovery(Section):
    """How [discovery](methods.md#discovery) picks its words."""

    by: Literal["meaning", "counts"] | None = None
    """What ranks the words. The default is `meaning`, unless none of the `models` is a transformer.
    Counts of neighbours take seconds and need no download, but miss more."""
    count: int | None = Field(None, ge=0, le=10_000)
    """How many words are then studied: by default 30, or 100 by `counts`. Each costs as much as a
    target. With 0, listed targets merely get their percentile."""
    words: Annotated[list[Word], OneOrMore] = []
    """Further words that you picked from its ranking. They are tested as discovered ones are."""
    min_uses: int = Field(40, ge=4)
    """The uses that a word needs in each of two periods. The 20,000 commonest such words are
    ranked."""
    keep: Annotated[list[Literal["function_words", "numbers", "names"]], OneOrMore] = []
    """Kinds of word to rank too, which are otherwise left out."""
    most_words: int = Field(3000, ge=2, le=20_000)
    """How many words the model reads. In a larger vocabulary, counts of neighbours choose them."""
    size: Size = "small"
    """The size of the shipped model that reads them. Base takes five to seven times as long."""
    path: ExistingPath | None = None
    """A local copy of that model's [checkpoint](methods.md#models), in place of a download."""

    @property
    def adds_words(self) -> bool:
        return self.count != 0 or bool(self.words)


class Clustering(Section):
    """How uses are grouped into [senses](methods.md#senses)."""

    method: Literal[*CLUSTERINGS] | None = None  # type: ignore[valid-type]
    """The clustering that gives the senses in `senses.tsv`; all are evaluated. The default is
    `average` for a primary model of the kind `sense_tuned` or `marker`, and otherwise `ward`."""
    cut: float | None = Field(None, gt=0, lt=2)
    """The cosine distance at which `average` separates two senses. A lower one gives more senses.
    Only the kinds `sense_tuned` and `marker` have a default."""
    max_senses: int = Field(10, ge=2, le=100)
    """The most senses that `ward` and `kmeans` can find. The fewest is 2."""


class Occurrences(Section):
    """`occurrences: all` stands for these defaults."""

    model: str | None = None
    """Which of the `models` reads the occurrences. By default the shipped small one."""
    targets: Annotated[list[Word], OneOrMore] = []
    """The words whose occurrences get a sense. By default all."""


class Change(Section):
    """How change is measured and decided."""

    measure: str | None = None
    """The [measure](methods.md#graded-change) in `ranking.tsv`, or a
    [plugin's](development.md#extending). By default `samd` for a primary model of the kind
    `sense_tuned`, else `apd`."""
    verdict: str | None = None
    """What decides `changed` in `ranking.tsv`: `probability`, `significance`, `confirmed`, or a
    measure whose [rule](methods.md#binary-change) decides without the test. The default [depends on
    the model](methods.md#the-verdict)."""
    fdr: float = Field(0.05, gt=0, lt=1)
    """The false discovery rate that `q` must stay below, unless the verdict is a measure."""
    percentile: float = Field(95, gt=0, le=100)
    """For `significance`: the percentage of random words that a word with an event must exceed.
    On a corpus, setting it selects that verdict."""
    withhold: bool = True
    """Whether to leave a change undecided where the periods' texts [differ in spelling or in
    errors](methods.md#dirty-text)."""
    deviations: Deviations = 0.0
    """How many standard deviations above the mean count as changed. One number, or one for each
    model: `{bert: 3}`."""
    sense_limits: tuple[NonNegativeInt, PositiveInt] | None = None
    """`[k, n]`: a sense is almost absent with at most k uses, and established with at least n. By
    default they [grow with the sample](methods.md#binary-change)."""
    min_uses: int = Field(5, ge=1)
    """With fewer uses in a period, a target gets a note in place of a score."""

    @field_validator("measure")
    @classmethod
    def _known_measure(cls, name: str) -> str:
        if name not in MEASURES and name not in (added := plugins.names("measures")):
            raise ValueError(f'unknown measure "{name}". {suggestion(name, [*MEASURES, *added])}')
        return name

    @model_validator(mode="after")
    def _known_verdict(self) -> Self:
        known = [*MEASURES, *TESTED, CONFIRMED, *filter(None, [self.measure])]
        if self.verdict and self.verdict not in known:
            raise ValueError(f'unknown verdict "{self.verdict}". {suggestion(self.verdict, known)}')
        return self
