"""Letters that a typesetter, a keyboard or a reform chose, and not the writer."""

import re
import unicodedata
from functools import lru_cache

import regex

from sensedrift.spelling import nfc
from sensedrift.text.language.tokens import is_unspaced

_TYPESET = re.compile("([ﬀ-ﬆſ\u2010\u2011])|\xad\\s*")
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d]*")
# Vowel points, stress marks and stretching, which the same word may have or lack.
_OPTIONAL = regex.compile(r"[\u064b-\u0652\u0640\u0591-\u05bd\u05c1\u05c2]|(?<=\p{Cyrl})\u0301")
_GREEK_GRAVE = regex.compile(r"(?<=\p{Greek}\p{M}*)\u0300")
_EVERYWHERE = str.maketrans("’ꝛ\u0364", "'r\u0308")
_PERSIAN = str.maketrans("كيى", "کیی")
_BY_LANGUAGE = {
    "ar": str.maketrans("کی", "كي"),
    "fa": _PERSIAN,
    "ur": _PERSIAN,
    "ro": str.maketrans("şţŞŢ", "șțȘȚ"),
    "ru": str.maketrans("ёѣіѳѵЁѢІѲѴ", "ееифиЕЕИФИ"),
}
_DOTLESS_I = ("tr", "az")
# With ß, each of these is another word.
_SHARP_S_COUNTS = {"masse", "massen", "busse", "bussen", "floss", "flosse", "schoss", "russe"}


def plain(text: str) -> str:
    """The text with composed characters, and no ligature, long s or soft hyphen."""
    return _TYPESET.sub(lambda match: _untypeset(match[1] or ""), nfc(text))


def _untypeset(letter: str) -> str:
    return "-" if letter in ("\u2010", "\u2011") else unicodedata.normalize("NFKC", letter)


def standard(word: str, code: str) -> str:
    """The word in the letters that a dictionary of today has."""
    if word.isascii():
        return word
    word = _OPTIONAL.sub("", unicodedata.normalize("NFKC", word)).translate(_EVERYWHERE)
    word = nfc(_GREEK_GRAVE.sub("\u0301", unicodedata.normalize("NFD", word)))
    word = word.translate(_BY_LANGUAGE.get(code, {}))
    return re.sub("(?<=.)[ъЪ]$", "", word) if code == "ru" else word


def lower(word: str, code: str) -> str:
    return (word.replace("I", "ı") if code in _DOTLESS_I else word).replace("İ", "i").lower()


@lru_cache(maxsize=500_000)
def match_key(word: str, code: str) -> str:
    """The spelling that a target and a token must share to match."""
    key = lower(standard(word, code), code).replace("ς", "σ")
    return key if (blunt := key.replace("ß", "ss")) in _SHARP_S_COUNTS else blunt


def is_letters(word: str, fewest: int = 1) -> bool:
    """Whether a word is `fewest` or more letters or vowel signs. In Chinese and the like, 2 do."""
    long = len(word) >= fewest or (len(word) > 1 and is_unspaced(word))
    return long and (word.isalpha() or bool(_LETTERS.fullmatch(word)))
