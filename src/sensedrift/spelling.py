"""The differences of spelling that never matter."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

_POS_SUFFIX = re.compile(r"(?<=[^\s_])_(nn|vb)(?!\S)")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Composed characters, straight apostrophes and single spaces."""
    return " ".join(nfc(text).replace("’", "'").split())


def fold(text: str) -> str:
    """The form in which words are compared when case does not matter."""
    return tidy(text).lower()


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation."""
    return token.isalnum() or any(map(str.isalnum, token))


def strip_pos(text: str) -> str:
    """Text without the `_nn` and `_vb` that SemEval and DWUG attach to their targets."""
    return _POS_SUFFIX.sub("", text)


def split_pos(word: str) -> tuple[str, str]:
    """`attack_nn` is ("attack", "noun"), and `attack` is ("attack", "")."""
    bare = strip_pos(word)
    return bare, {"_nn": "noun", "_vb": "verb"}.get(word[len(bare) :], "")


def loose(name: str) -> str:
    return fold(strip_pos(name))


def bare(name: str) -> str:
    """The same for `gold mine`, `Gold-mine` and `goldmine_nn`."""
    return re.sub(r"[\s_-]", "", loose(name))


def match_names(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Their name for each of ours. Case and `_nn` may differ, if that leaves no doubt."""
    rivals = Counter(map(loose, [*ours, *theirs]))
    by_loose, exact = {loose(name): name for name in theirs}, set(theirs)
    matched = {name: name for name in ours if name in exact}
    for name in ours:
        if rivals[loose(name)] == 2 and (other := by_loose.get(loose(name))):
            tags = {split_pos(name)[1], split_pos(other)[1]}
            if len(tags - {""}) < 2:
                matched[name] = other
    return matched


def column_key(name: str) -> str:
    """Headers are compared without regard to case, spaces and underscores."""
    return fold(re.sub("[_\\ufeff-]", " ", name))
