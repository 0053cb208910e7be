"""The keys of the study of compounds."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, field_validator

from sensedrift.config.section import Encoding, ExistingPath, OneOrMore, Section

# What is clustered along with the compounds.
Setting = Literal["compounds", "modifier", "head", "modifier_family", "head_family"]


class Compounds(Section):
    """By default, all models, and all settings that the data allows."""

    settings: Annotated[list[Setting], OneOrMore] = []
    models: Annotated[list[str], OneOrMore] = []
    senses: tuple[int, int] = (4, 32)
    max_items: int = Field(15_000, ge=10, le=100_000)
    constituent_uses: int = Field(4, ge=1, le=100)
    member_min_uses: PositiveInt = 10
    family_min_members: PositiveInt = 2
    compositionality: Annotated[list[ExistingPath], OneOrMore] = []
    encoding: Encoding | None = None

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
