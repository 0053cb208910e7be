"""The keys of the study of compounds."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, field_validator

from sensedrift.config.section import Encoding, ExistingPath, OneOrMore, Section

# What is clustered along with the compounds.
Setting = Literal["compounds", "modifier", "head", "modifier_family", "head_family"]


class Compounds(Section):
    """The [study of compounds](papers.md#compounds)."""

    settings: Annotated[list[Setting], OneOrMore] = []
    """The settings to try. By default all that the data allows."""
    models: Annotated[list[str], OneOrMore] = []
    """The models to try. By default all."""
    senses: tuple[int, int] = (4, 32)
    """The fewest and the most clusters to try."""
    max_items: int = Field(15_000, ge=10, le=100_000)
    """The most uses in one k-means. Rated uses always go in. Relatives can take half, and then some
    unrated uses of the targets stay out."""
    constituent_uses: int = Field(4, ge=1, le=100)
    """How many uses of a constituent are added for each use of a compound."""
    member_min_uses: PositiveInt = 10
    """The uses that a member of a family needs in each period."""
    family_min_members: PositiveInt = 2
    """How many other members a family needs."""
    compositionality: Annotated[list[ExistingPath], OneOrMore] = []
    """Files of [ratings](formats.md#other-files). A head setting takes the head's
    rating, and a modifier setting the modifier's."""
    encoding: Encoding | None = None
    """The encoding of those files."""

    @field_validator("senses", mode="before")
    @classmethod
    def _pair(cls, given: object) -> object:
        return (given, given) if isinstance(given, str | int) else given

    @field_validator("senses")
    @classmethod
    def _range(cls, given: tuple[int, int]) -> tuple[int, int]:
        if not 2 <= given[0] <= given[1] <= 1000:
            raise ValueError("write [fewest, most], within 2 to 1000.")
        return given
