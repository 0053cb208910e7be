"""The forms of a word that the lemmatiser gives to another, or takes from another."""

import re

from sensedrift.text.language.letters import match_key, standard
from sensedrift.text.language.readings import english_forms, english_lemmas, german_noun
from sensedrift.text.language.text import Language

_UMLAUTS = str.maketrans("aou", "äöü")
_LAST_BACK_VOWEL = re.compile(r"(au|[aou])(?=[^aou]*$)")
_GERMAN_ENDINGS = ("", "e", "en", "n", "er", "ern", "es", "s")


def further_forms(word: str, language: Language) -> set[str]:
    """Keys of forms that may be the word's, whatever their stored lemma."""
    key = match_key(word, language.code)
    if language.code == "en":
        return english_forms(key)
    if not word.istitle():
        return set()
    mutated = _LAST_BACK_VOWEL.sub(lambda v: v[0][0].translate(_UMLAUTS) + v[0][1:], key)
    return {stem + ending for stem in (key, mutated) for ending in _GERMAN_ENDINGS}


def belongs(form: str, word: str, code: str, *, by_lemmatiser: bool) -> dict[str, bool]:
    """Whether the form is the word's, by part of speech. The key "" stands for all others."""
    key = match_key(word, code)
    if code == "de":
        is_noun = form.istitle() and not by_lemmatiser
        as_noun = is_noun and match_key(german_noun(standard(form, code)), code) == key
        return {"": by_lemmatiser} | ({"noun": True} if as_noun else {})
    readings = {pos: key in lemmas for pos, lemmas in english_lemmas(form).items()}
    if match_key(form, code) == key and not any(readings.values()):  # The user wrote a form.
        return {"": True}
    if len(set(readings.values())) == 1 and (any(readings.values()) or "verb" in readings):
        return {"": any(readings.values())}
    return {"": by_lemmatiser} | readings
