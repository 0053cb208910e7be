"""Cut text of any script into words and punctuation marks."""

import re

import regex
import simplemma

# These are written without spaces. ICU has a dictionary for each.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
ILLEGIBLE = "◌"  # It stands for lost letters, and is one itself.

_UNSPACED = regex.compile(UNSPACED)
_RUN = regex.compile(rf"{UNSPACED}+")
_SPACE_WITHIN = regex.compile(rf"(?<={UNSPACED}) (?={UNSPACED})")
_HAN = regex.compile(r"\p{Han}")
# At most, on average, in text that its makers have segmented. Longer runs are clauses.
_LETTERS_A_WORD, _HAN_A_WORD = 8, 2.5
_BEYOND_LATIN = re.compile("[\u0300-\u1fff\u200c\u200d•\u20d0-\U0010ffff]")
_MARKS = regex.compile(
    r"(?<=\p{L})(?:\p{M}|[\u200c\u200d](?=[\p{L}\p{M}]))+|(?<=\p{L})•+(?=\p{L})|◌"
)
# The tokeniser would keep "war--and", "_very_", "note²" and "l'avion" as single words.
_GLUED = re.compile(r"--+|(?<![^\W_])[_*]+|[-_*]+(?![^\W_])|[¹²³⁰⁴-⁹]+")
_MAYBE_GLUED = re.compile(r"[-_*¹²³⁰⁴-⁹]")
_ELIDED = re.compile(r"(?i)\b(?:[cdjlmnst]|qu|un|[dn]ell|d?all|sull)['’](?=[aàâeéèêhiîoôuœ])")


def tokenize(text: str) -> list[str]:
    """Cut a text into tokens, each an exact slice of it."""
    if text.isascii() or not _BEYOND_LATIN.search(text):
        return _tokens(text)
    # The tokeniser would end a word at most scripts' vowel signs, so it is shown letters for them.
    shown = _MARKS.sub(lambda marks: "ª" * len(marks[0]), text)
    forms = [text[start:end] for start, end in token_spans(shown, _tokens(shown))]
    if not (runs := _RUN.findall(text)):
        return forms
    letters, spaces = sum(map(len, runs)), len(_SPACE_WITHIN.findall(text))
    longest = _HAN_A_WORD if _HAN.search(text) else _LETTERS_A_WORD
    if letters <= _LETTERS_A_WORD * spaces and letters <= longest * len(runs):
        return forms
    from icu4py.breakers import WordBreaker

    return [
        word
        for form in forms
        for word in (WordBreaker(form, "und") if is_unspaced(form) else [form])
    ]


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


def _tokens(text: str) -> list[str]:
    if _MAYBE_GLUED.search(text):
        text = _GLUED.sub(r" \g<0> ", text)
    if "'" in text or "’" in text:
        text = _ELIDED.sub(r"\g<0> ", text)
    return simplemma.simple_tokenizer(text)


def token_spans(text: str, forms: list[str]) -> list[tuple[int, int]]:
    """Where each of a text's tokens starts and ends."""
    spans, end = [], 0
    for form in forms:
        start = text.index(form, end)
        end = start + len(form)
        spans.append((start, end))
    return spans
