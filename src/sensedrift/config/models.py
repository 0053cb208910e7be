"""The keys of each kind of model."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from sensedrift.config.section import Encoding, ExistingPath, OneOrMore, Section
from sensedrift.config.sources import OwnLabels, TargetFile

View = Literal["token", "lemma", "toklem"]
Weighting = Literal["idf", "none"]


class Adaptation(Section):
    """Masked-language training on the reference corpus."""

    steps: int = Field(1000, ge=1, le=1_000_000)
    batch: int = Field(2048, ge=64, le=65_536)  # pieces
    learning_rate: float = Field(5e-5, gt=0, le=0.01)


class Weights(Section):
    """Where a pretrained model comes from: Hugging Face, or a folder."""

    checkpoint: str | None = None
    revision: str | None = None
    path: ExistingPath | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.path and (self.checkpoint or self.revision):
            raise ValueError("give either a path, or a checkpoint and its revision.")
        return self


class Pretrained(Weights):
    """A model whose vectors come from a pass through a pretrained encoder."""

    view: View | None = "token"


class Transformer(Pretrained):
    kind: Literal["transformer"] = "transformer"
    layers: Annotated[list[int], OneOrMore] = Field([1, -1], min_length=1)
    standardize: bool = False
    adapt: Adaptation | None = None


class Tuning(Section):
    """Training on SemCor and WordNet, and on the user's own labelled uses."""

    epochs: float = Field(1, gt=0, le=100)
    rank: int = Field(16, ge=1, le=256)
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    leave_out: Annotated[list[TargetFile], OneOrMore] = []
    uses: OwnLabels | None = None
    definer: Weights = Weights()  # It embeds the definitions.


class SenseTuned(Pretrained):
    """An encoder plus an adapter: a shipped one, a file of the user's, or one trained now."""

    standardize: ClassVar[bool] = False

    kind: Literal["sense_tuned"] = "sense_tuned"
    view: View | None = None  # by language
    adapter: ExistingPath | None = None
    train: Tuning | None = None
    definitions: bool = True

    @model_validator(mode="after")
    def _one_adapter(self) -> Self:
        if self.adapter and self.train:
            raise ValueError("give either an adapter, or the settings to train one.")
        return self


class Marker(Pretrained):
    """A sentence encoder that was trained with markers around the target."""

    standardize: ClassVar[bool] = False

    kind: Literal["marker"] = "marker"


class TypeVectorModel(Section):
    """A use's vector is made of its context words' vectors."""

    view: View = "lemma"
    context: PositiveInt = 20
    standardize: bool = False
    dimensions: int = Field(100, ge=1, le=1000)
    min_count: PositiveInt = 5
    vocabulary: int = Field(100_000, ge=2, le=2_000_000)

    @property
    def unit(self) -> Literal["form", "lemma"]:
        """What counts as a word. The target is left out, so `toklem` equals `token`."""
        return "lemma" if self.view == "lemma" else "form"


class PpmiSvd(TypeVectorModel):
    kind: Literal["ppmi_svd"] = "ppmi_svd"
    weighting: Weighting = "idf"
    window: int = Field(20, ge=1, le=1000)
    alpha: float = Field(1, gt=0, le=1)
    gamma: float = Field(0, ge=0, le=1)


class Word2Vec(TypeVectorModel):
    kind: Literal["word2vec"] = "word2vec"
    weighting: Weighting = "idf"
    window: int = Field(5, ge=1, le=1000)
    epochs: PositiveInt = 5
    workers: PositiveInt = 1
    path: ExistingPath | None = None
    encoding: Encoding = "utf-8"
    unicode_errors: Literal["strict", "replace"] = "strict"


class RandomIndexing(TypeVectorModel):
    kind: Literal["random_indexing"] = "random_indexing"
    dimensions: int = Field(1000, ge=20, le=10_000)
    window: int = Field(5, ge=1, le=1000)
    context: PositiveInt = 5
    min_count: PositiveInt = 1
    associated: int = Field(1500, ge=0, le=20_000)
    frequent: int = Field(1500, ge=0, le=20_000)


class Procrustes(Section):
    """Skip-gram on each period's text, with the spaces turned onto each other."""

    standardize: ClassVar[bool] = False

    kind: Literal["procrustes"] = "procrustes"
    dimensions: int = Field(100, ge=1, le=1000)
    window: int = Field(5, ge=1, le=1000)
    epochs: PositiveInt = 5
    min_count: PositiveInt = 5
    vocabulary: int = Field(100_000, ge=2, le=2_000_000)


class Concatenation(Section):
    """Other models' vectors, end to end."""

    standardize: ClassVar[bool] = False

    kind: Literal["concatenation"] = "concatenation"
    parts: list[str] = Field(min_length=2)
    normalize: Literal["parts", "whole"] = "parts"


Model = Annotated[
    SenseTuned
    | Transformer
    | Marker
    | PpmiSvd
    | Word2Vec
    | RandomIndexing
    | Procrustes
    | Concatenation,
    Field(discriminator="kind"),
]


def recommended_model() -> dict[str, Model]:
    return {"sense_tuned": SenseTuned()}


def default_checkpoint(model: Weights, language: str) -> str:
    match model, language:
        case Transformer() | SenseTuned(), "en":
            return "google-bert/bert-base-uncased"
        case Transformer(), "de":
            return "google-bert/bert-base-german-cased"
        case Transformer(), _:
            return "google-bert/bert-base-multilingual-cased"
        case SenseTuned(), _:
            return "FacebookAI/xlm-roberta-base"
        case Marker(), _:
            return "pierluigic/xl-lexeme"
    return "sentence-transformers/all-MiniLM-L6-v2"
