"""What all parts of the config share: strict keys, and paths relative to the config file."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationInfo,
    model_validator,
)
from pydantic.fields import FieldInfo

from sensedrift.errors import suggestion
from sensedrift.spelling import tidy

MAX_WORD = 100  # characters of a target
# Typed without a value, these ask for their defaults.
_SWITCHES = ("adapt", "compounds", "discovery", "occurrences", "pseudowords", "train")


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, serialize_by_alias=True
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, dict):
            return given
        fields = _fields_by_key(cls)
        for key in given:
            outer, _, inner = str(key).partition(".")
            if inner and outer in fields:
                raise ValueError(f'for "{key}", write "{inner}:" indented below "{outer}:".')
            if key not in fields:
                shown = (name for name, field in fields.items() if field.repr)
                raise ValueError(f'unknown key "{key}". {suggestion(str(key), shown)}')
        # `null` is a word like any other, but typed for an optional key it means "not set".
        unset: tuple[str | None, ...] = (None,)
        if info.context and info.context["typed"]:
            unset = (None, "null", "~")
            given = given | {key: {} for key in _SWITCHES if given.get(key, "") is None}
        return {
            key: value
            for key, value in given.items()
            if fields[key].is_required() or value not in unset
        }


@cache
def _fields_by_key(section: type[Section]) -> dict[str, FieldInfo]:
    return {field.alias or name: field for name, field in section.model_fields.items()}


def _place(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context["find"](path)) if info.context else path


def _locate(path: Path, info: ValidationInfo) -> Path:
    if not (located := _place(path, info)).exists() and info.context:
        raise ValueError(f"{located} does not exist. Paths are relative to the config file.")
    return located


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f'unknown encoding "{name}". Try utf-8, cp1252 or utf-16.') from None
    return name


def _word(text: str) -> str:
    if not (word := tidy(text)):
        raise ValueError("a word cannot be empty.")
    if len(word) > MAX_WORD:
        raise ValueError(
            f'"{word:.40}…" has {len(word):,} characters, and a word at most {MAX_WORD}. '
            "Give a list of words, and not a text."
        )
    return word


AnyPath = Annotated[Path, AfterValidator(_place)]
ExistingPath = Annotated[Path, AfterValidator(_locate)]
Encoding = Annotated[str, AfterValidator(_known_encoding)]
Word = Annotated[str, AfterValidator(_word)]
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str | int | dict) else value)
