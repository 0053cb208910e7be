"""What a user chooses for a figure, and what it comes with."""

from typing import Any, NamedTuple

import pandas as pd
from pydantic import BaseModel, ConfigDict, field_validator

from sensedrift.errors import InputError, suggestion
from sensedrift.spelling import fold

BY_PERIOD = 0
_BINS = {"period": BY_PERIOD, "group": BY_PERIOD, "year": 1, "decade": 10, "century": 100}
_TITLE = 200  # characters
_PIXELS = 96 / 2.54  # in a centimetre


class Figure(NamedTuple):
    name: str
    svg: str
    table: pd.DataFrame
    caption: str


class Layout(BaseModel):
    model_config = ConfigDict(frozen=True)

    senses: tuple[str, ...] = ()  # their names or numbers. By default all that a page shows.
    bins: int | None = None  # the years in each, or `BY_PERIOD`. By default each figure's own.
    title: str | None = None
    width: float = 8.5  # centimetres

    @field_validator("bins", mode="before")
    @classmethod
    def _years(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        name = fold(given).replace("ies", "y").removesuffix("s")
        if name in _BINS or (given.strip().isdecimal() and 0 < int(given) <= 10_000):
            return _BINS[name] if name in _BINS else int(given)
        raise InputError(f'bins: give a number of years, or "period", and not "{given:.40}".')

    @field_validator("width", mode="before")
    @classmethod
    def _centimetres(cls, given: Any) -> float:
        number = pd.to_numeric(fold(str(given)).removesuffix("cm").replace(",", "."), "coerce")
        if not 6 <= number <= 30:
            raise InputError(f'width: give from 6 to 30 centimetres, and not "{given!s:.40}".')
        return float(number)

    @field_validator("title")
    @classmethod
    def _short(cls, title: str | None) -> str | None:
        if len(title or "") > _TITLE:
            raise InputError(f"title: it can have {_TITLE} characters.")
        return title

    @property
    def pixels(self) -> float:
        return self.width * _PIXELS

    def titled(self, usual: str) -> str:
        return usual if self.title is None else self.title

    def chosen(
        self, names: dict[int, str], of: str, short: dict[int, str] | None = None
    ) -> list[int]:
        """Find the chosen by their numbers, `names` or `short` names, in the choice's order."""
        known = {str(n): n for n in names}
        known |= {fold(name): n for n, name in [*(short or {}).items(), *reversed(names.items())]}
        for name in self.senses:
            if fold(name) not in known:
                raise InputError(
                    f'"{of}" has no sense "{name:.100}". {suggestion(name, names.values())}'
                )
        return list(dict.fromkeys(known[fold(name)] for name in self.senses))
