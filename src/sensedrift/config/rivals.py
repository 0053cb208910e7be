"""The words of a comparison of rivals, as people type them."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from sensedrift.config.section import OneOrMore, Word

MAX_RIVALS = 12  # in one comparison


def _by_word(given: Any) -> Any:
    """A word without a sense, or with `all`, stands for all its uses. So does one in a list."""
    items = given if isinstance(given, list) else [given]
    if not all(isinstance(item, str | dict) for item in items):
        return given
    pairs = (
        pair
        for item in items
        for pair in (item if isinstance(item, dict) else {item: None}).items()
    )
    return {
        word: [] if senses is None or str(senses).lower() == "all" else senses
        for word, senses in pairs
    }


Rivals = Annotated[  # the names of each word's senses
    dict[Word, Annotated[list[Word], OneOrMore]],
    BeforeValidator(_by_word),
    Field(min_length=1, max_length=MAX_RIVALS),
]
