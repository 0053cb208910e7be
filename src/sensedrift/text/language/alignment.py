"""Line up the written and the lemmatised version of a sentence."""

from difflib import SequenceMatcher
from itertools import pairwise, zip_longest

from sensedrift.spelling import is_word
from sensedrift.text.language.text import Language


def align(forms: list[str], lemmas: list[str], language: Language) -> list[tuple[str, str]]:
    """Pairs of form and lemma that keep both versions whole. A missing partner is ""."""
    if len(forms) == len(lemmas) and _in_step(forms, lemmas, language):
        return list(zip(forms, lemmas, strict=True))
    words = [form for form in forms if is_word(form)]
    if len(words) == len(lemmas) and _in_step(words, lemmas, language):
        remaining = iter(lemmas)
        return [(form, next(remaining) if is_word(form) else "") for form in forms]

    given = [lemma.lower() for lemma in lemmas]
    guessed = [
        form.lower() if form.lower() in given else language.token(form).lemma.lower()
        for form in forms
    ]
    pairs: list[tuple[str, str]] = []
    for _, i, j, k, m in SequenceMatcher(None, guessed, given, autojunk=False).get_opcodes():
        remaining, spare = iter(lemmas[k:m]), (j - i) - (m - k)
        for form in forms[i:j]:
            unpaired = spare > 0 and not is_word(form)
            spare -= unpaired
            pairs.append((form, "" if unpaired else next(remaining, "")))
        pairs += zip_longest([], remaining, fillvalue="")
    return pairs


def _in_step(forms: list[str], lemmas: list[str], language: Language) -> bool:
    """Whether the two line up. One pair of unlike initials is irregular; two in a row, a shift."""
    unlike = (
        lemma[0].lower() not in (form[0].lower(), language.token(form).lemma[:1].lower())
        for form, lemma in zip(forms, lemmas, strict=True)
    )
    return not any(a and b for a, b in pairwise(unlike))
