"""Letters that a typesetter, a keyboard or a reform chose, and not the writer."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import regex
from rapidfuzz.fuzz import ratio

from sensedrift.spelling import nfc
from sensedrift.text.language.tokens import is_unspaced

_TYPESET = re.compile("([ﬀ-ﬆſ\u2010\u2011])|\xad\\s*")
_TYPESET_LETTERS = "ﬀﬁﬂﬃﬄﬅﬆſ\u2010\u2011\xad"  # Looking for each is quicker than that pattern.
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
_LATIN = str.maketrans("vj", "ui")
# Early prints have one letter for u and v, and one for i and j. Its place picks the form.
_OLD_LETTER = re.compile(
    r"v(?:v|(?<!.v)(?=[^aeiouyäöü]))|u(?<!qu)(?:(?=[aeiouy])|(?<=[aeiou]u)(?=r))"
    r"|i(?:(?<![^ae]i)(?=[aeouäü])|(?<=[bdn]i)(?=[ou]|ect))"
)
_NEW_LETTERS = {"vv": "w", "u": "v", "v": "u", "i": "j"}
_MOST_OLD = 3  # such letters in a word
_GREEK_WORD = regex.compile(r"\p{Greek}{3,}")
_SEAM = regex.compile(r"(?<=[^\W_])[#_=](?=[^\W_])|(?<=\p{Latin})\+(?=\p{Latin})")
_PRAGUE_NOTE = re.compile(r"(?<=[^\W\d])(?:-\d{1,2})?(?:_[:;,^].*)?$")
_ALTERNATIVES = re.compile(r"\|([^|:]+)[^ ]*\|")  # as Korp writes them
_DOTLESS_I = ("tr", "az")
# With ß, each of these is another word.
_SHARP_S_COUNTS = {"masse", "massen", "busse", "bussen", "floss", "flosse", "schoss", "russe"}


def plain(text: str) -> str:
    """The text with composed characters, and no ligature, long s or soft hyphen."""
    text = nfc(text)
    if not any(letter in text for letter in _TYPESET_LETTERS):
        return text
    return _TYPESET.sub(lambda match: _untypeset(match[1] or ""), text)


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
    key = key.translate(_LATIN) if code == "la" else key
    return key if (blunt := key.replace("ß", "ss")) in _SHARP_S_COUNTS else blunt


def unaccented(key: str) -> str:
    """A Greek word's key as its capitals give it, which drop the accents. Others' keys stay."""
    if key.isascii() or not _GREEK_WORD.fullmatch(key):
        return key
    return nfc(re.sub("[\u0300-\u0307\u0309-\u036f]", "", unicodedata.normalize("NFD", key)))


def respellings(word: str) -> Iterator[str]:
    """What a word in lower case may be in today's letters: *loue* is *love*, and καιρος καιρός."""
    if not word.isascii() and _GREEK_WORD.fullmatch(word):
        vowels = (at for at, letter in reversed(list(enumerate(word))) if letter in "αεηιουωϊϋ")
        yield from (nfc(f"{word[: at + 1]}\u0301{word[at + 1 :]}") for at in vowels)
    elif len(word) > 2 and (old := list(_OLD_LETTER.finditer(word))[:_MOST_OLD]):
        for chosen in (c for n in range(1, len(old) + 1) for c in combinations(old[::-1], n)):
            new = word
            for match in chosen:
                new = new[: match.start()] + _NEW_LETTERS[match[0]] + new[match.end() :]
            yield new


def without_seams(lemma: str, form: str) -> str:
    """A corpus's lemma as a dictionary spells it: `rauta#tie` is *rautatie*. For none, the form."""
    if lemma.isalpha() or lemma == form:
        return lemma
    if listed := _ALTERNATIVES.fullmatch(lemma):
        lemma = listed[1]
    if len(readings := lemma.split("|")) > 1 and all(readings):  # or else a compound's parts
        readings.append("".join(readings))
        lemma = max(readings, key=lambda reading: ratio(reading.lower(), form.lower()))
    if not re.search(r"\d|_", form):
        lemma = _PRAGUE_NOTE.sub("", lemma)

    def link(seam: regex.Match[str]) -> str:
        """What the form has there, such as the hyphen of *EU-maa*."""
        end = lemma[: seam.start()].lower()[-3:]
        return next((mark for mark in f"- {seam[0]}" if end + mark in form.lower()), "")

    return form if lemma in ("", "_") else str(_SEAM.sub(link, lemma))


def is_letters(word: str, fewest: int = 1) -> bool:
    """Whether a word is `fewest` or more letters or vowel signs. In Chinese and the like, 2 do."""
    long = len(word) >= fewest or (len(word) > 1 and is_unspaced(word))
    return long and (word.isalpha() or bool(_LETTERS.fullmatch(word)))
