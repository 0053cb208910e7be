"""Settings that can be part of a key."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict

T = TypeVar("T")
_BY_WORD = "by word"
ByWord = Annotated[dict[str, T], _BY_WORD]  # A word's results depend on its own item alone.


class Settings(BaseModel):
    """What a stage is given, or a part of that."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def pick(cls, source: BaseModel, /, **others: Any) -> Self:
        """Take each field that is not among the `others` from the same name in `source`."""
        names = cls.model_fields.keys() - others.keys()
        return cls(**{name: getattr(source, name) for name in names}, **others)

    def by_word(self) -> dict[str, dict[str, Any]]:
        """Give the fields that are `ByWord`."""
        fields = type(self).model_fields
        return {name: value for name, value in self if _BY_WORD in fields[name].metadata}

    def of_words(self, *words: str) -> Self:
        """Leave out all other words' items."""
        fields = self.by_word().items()
        narrowed = {name: {w: items[w] for w in words if w in items} for name, items in fields}
        return self.model_copy(update=narrowed)


class UserFile(Settings):
    path: Path
    checksum: str

    def in_key(self) -> str:
        return self.checksum


Encoded = tuple[UserFile, str | None]  # a file and its encoding


def user_files_in(value: object) -> Iterator[UserFile]:
    if isinstance(value, UserFile):
        yield value
    elif isinstance(value, Settings | list | tuple):
        for item in dict(value).values() if isinstance(value, Settings) else value:
            yield from user_files_in(item)
