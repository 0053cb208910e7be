"""The differences of spelling that never matter."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

_POS_SUFFIX = re.compile(r"(?<=[^\s_])_(nn|vb)(?!\S)")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Compose the characters, straighten apostrophes and make all spaces single."""
    return " ".join(nfc(text).replace("’", "'").split())


def fold(text: str) -> str:
    """The form in which words are compared when case does not matter."""
    return tidy(text).lower()


def letters_of(text: str) -> str:
    """Strip what cleaning and spreadsheets change: case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation."""
    return token.isalnum() or any(map(str.isalnum, token))


def strip_pos(text: str) -> str:
    """Text without the `_nn` and `_vb` that SemEval and DWUG attach to their targets."""
    return _POS_SUFFIX.sub("", text)


def split_pos(word: str) -> tuple[str, str]:
    """Split off the part of speech: `attack_nn` is ("attack", "noun"), `attack` ("attack", "")."""
    bare = strip_pos(word)
    return bare, {"_nn": "noun", "_vb": "verb"}.get(word[len(bare) :], "")


def loose(name: str) -> str:
    return fold(strip_pos(name))


def bare(name: str) -> str:
    """Reduce a name to what `gold mine`, `Gold-mine` and `goldmine_nn` have in common."""
    return re.sub(r"[\s_-]", "", loose(name))


def match_names(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Map our names to theirs. Case and `_nn` may differ, if that leaves no doubt."""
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
    """Fold a header, so that case, spaces and underscores do not matter."""
    return fold(re.sub("[_\\ufeff-]", " ", name))


def whole(cell: str) -> str:
    """Drop a trailing ".0". A column of numbers with a gap is often saved as 1.0, 2.0, …"""
    return cell[:-2] if cell[-2:] in (".0", ",0") and cell[:-2].isdecimal() else cell
