"""The kind `sense_tuned`, which is the recommended one."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from sensedrift.config.kinds.interface import View
from sensedrift.config.kinds.pretrained import Pretrained, Weights
from sensedrift.config.section import ExistingPath, OneOrMore, Section
from sensedrift.config.sources import OwnLabels, TargetFile, TextFile

Size = Literal["base", "small", "large"]
_ENCODERS = {  # for English, and for all other languages
    "base": ("google-bert/bert-base-uncased", "FacebookAI/xlm-roberta-base"),
    "small": (
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ),
    "large": ("FacebookAI/xlm-roberta-large", "FacebookAI/xlm-roberta-large"),
}
ADAPTERS = {  # those that are shipped, by their encoders
    "bert-base-uncased": "english",
    "xlm-roberta-base": "multilingual",
    "all-MiniLM-L6-v2": "english_small",
    "paraphrase-multilingual-MiniLM-L12-v2": "multilingual_small",
    "xlm-roberta-large": "large",
}
_DISTILLED = "multilingual", "multilingual_small"


class Distilling(Section):
    """[Learning from another model](development.md#training), with no labels."""

    teacher: ExistingPath
    """The teacher's adapter file."""
    text: Annotated[list[TextFile], OneOrMore] = Field(min_length=1)
    """Files in any languages, with a sentence or a paragraph a line. Each is a path, or a `path`
    and an `encoding`."""
    respelled: Annotated[list[TextFile], OneOrMore] = []
    """Tables of [texts in two spellings](development.md#training), in the columns `modern` and
    `old`."""
    words: int = Field(30_000, ge=1, le=1_000_000)
    """How many words are drawn from each file. Each takes about 2 kB of memory."""

    @property
    def files(self) -> list[TextFile]:
        return self.text + self.respelled


class GlossReader(Weights):
    def default_checkpoint(self, language: str) -> str:
        return _ENCODERS["small"][1]


class Tuning(Section):
    """[Training](development.md#training) on SemCor, WordNet and your own labelled uses."""

    start: ExistingPath | None = None
    """An adapter's file to go on from. It names its own checkpoint, definer and `layers`, and the
    least `rank`."""
    epochs: float = Field(1, gt=0, le=100)
    """Passes over the data. It can be a fraction."""
    rank: int = Field(16, ge=1, le=256)
    """The rank of the low-rank adapters."""
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    """The learning rate at its peak."""
    layers: int | None = Field(None, ge=1)
    """Keep only so many of the base's layers, which makes the model quicker."""
    masked: float = Field(0, ge=0, le=1)
    """The share of the labelled uses whose [masked view](methods.md#models) is trained
    too."""
    misspelled: float = Field(0, ge=0, le=1)
    """The share of the texts that are read with [made-up old spellings](development.md#training)
    and errors of scanning."""
    semcor: float | None = Field(None, ge=0, le=1)
    """The share of SemCor's and WordNet's sentences to train on. By default all, or none beside
    `distil`."""
    glossed: Annotated[list[TextFile], OneOrMore] = []
    """Tables of [uses with glosses](development.md#training), in any languages."""
    distil: Distilling | None = None
    """Learn from a teacher."""
    contrast: float = Field(1, ge=1, le=10)
    """How many times a teacher's differences among the uses of a word are
    [magnified](development.md#training)."""
    leave_out: Annotated[list[TargetFile], OneOrMore] = []
    """One or more target lists. No label of these words is trained or calibrated on, in any part of
    speech. `de:Zug` stands for a word in one language."""
    uses: OwnLabels | None = None
    """Your own uses with senses, in the format `uses` or `wug`, with the keys of `data`. Do not
    evaluate on their words."""
    cut: float | None = Field(None, gt=0, le=2)
    """The adapter's distance between senses, if you have [fitted it](development.md#training). By
    default it is calibrated on held-out English words."""
    log_odds: tuple[FiniteFloat, Annotated[FiniteFloat, Field(gt=0)]] | None = None
    """The intercept and the slope of [the probability](methods.md#the-probability), if you
    have fitted them. By default a teacher's, or those of `start`, or the base models'."""
    definer: Weights = Weights()
    """The `checkpoint`, `revision` or `path` of the model that embeds the definitions. By default
    `sentence-transformers/all-MiniLM-L6-v2`, or that of a teacher or of `start`."""
    gloss_reader: GlossReader = GlossReader()
    """The same for the model that embeds the glosses. By default
    `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2`."""

    @property
    def semcor_share(self) -> float:
        return float(not self.distil) if self.semcor is None else self.semcor

    @property
    def earlier(self) -> list[Path]:
        """The adapters whose learning it inherits."""
        return [*filter(None, [self.start, self.distil.teacher if self.distil else None])]


class SenseTuned(Pretrained):
    """The recommended model: an encoder with an adapter, shipped, your own or trained now."""

    measure = "samd"
    loader = "sense_encoder"
    has_cut = True

    kind: Literal["sense_tuned"] = "sense_tuned"
    size: Size = "base"
    """Picks the default checkpoint. Small is quicker, and less accurate. Large is slower, and
    [finds better senses outside English](accuracy.md#the-large-model)."""
    view: View | None = None
    """By default `token` for the English base, else `toklem`."""
    adapter: ExistingPath | None = None
    """An adapter's file, which names its own checkpoint. By default the one that is shipped."""
    train: Tuning | None = None
    """Train an adapter in this run."""
    definitions: bool = True
    """In English, guess each sense's WordNet definition."""

    @model_validator(mode="after")
    def _one_adapter(self) -> Self:
        if self.adapter and self.train:
            raise ValueError("give either an adapter, or the settings to train one.")
        adapter = self.adapter or (self.train and self.train.start)
        is_custom = adapter or self.checkpoint not in (None, *_ENCODERS[self.size])
        if self.size != "base" and is_custom:
            raise ValueError(
                "size picks a shipped model. Remove it, or your adapter or checkpoint."
            )
        return self

    def default_checkpoint(self, language: str) -> str:
        return _ENCODERS[self.size][language != "en"]

    def default_view(self, language: str) -> View:
        """`token` for the English base. The other models would take inflection for meaning."""
        return "token" if (language, self.size) == ("en", "base") else "toklem"

    def describe(self, language: str) -> str:
        if self.adapter:
            adapter = f"the adapter {self.adapter.name} (Hu et al. 2022)"
            return f"its vector from {self.encoder}, with {adapter}"
        shipped = ADAPTERS.get(Path(self.checkpoint or self.default_checkpoint(language)).name)
        whose = "an adapter" if self.train else f"sensedrift's adapter {shipped}.safetensors"
        distilled = self.train.distil if self.train else shipped in _DISTILLED
        how = "distilled from a model that was " * bool(distilled)
        has_semcor = not self.train or self.train.earlier or self.train.semcor_share
        return (
            f"its vector from {self.encoder}, with {whose} (Hu et al. 2022) that was {how}trained "
            f"on sense-labelled text{', such as SemCor (Miller et al. 1993),' * bool(has_semcor)} "
            "to point at the senses' definitions, in the space of WordNet's (Miller 1995)"
        )
