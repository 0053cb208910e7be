"""A form can belong to several lemmas, as *lives* does. In raw text, a small tagger tells which."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from sensedrift.text.language.function_words import CLOSED_CLASSES
from sensedrift.text.language.tags import part_of_speech

TAGGERS = {"en": "en", "de": "ger"}
PAST = "past"  # of an English verb
WINDOW = 4  # tokens on each side that the tagger is shown

_LONGEST = 40  # characters. The tagger's time grows steeply with a word's length.
_C5 = {
    **{"nn": "noun", "np": "name", "aj": "adjective", "av": "adverb"},
    **{"vvd": PAST, "vvn": PAST, "v": "verb"},
}


@cache
def _tagger(code: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # By its full path, or it would unpickle a file of that name in the user's folder.
    return HanoverTagger(str(files("HanTa") / f"morphmodel_{TAGGERS[code]}.pgz"))


@lru_cache(maxsize=100_000)
def pos_at(forms: tuple[str, ...], index: int, code: str) -> str:
    shown = [form[:_LONGEST] or "-" for form in forms]
    tag = _tagger(code).tag_sent(shown, taglevel=0)[index].lower()
    if code == "de":
        is_noun = index and forms[index].istitle() and forms[index - 1].isalpha() and tag != "ne"
        return "noun" if is_noun else part_of_speech(tag, "stts")
    return next((pos for prefix, pos in _C5.items() if tag.startswith(prefix)), "")


def english_lemmas(form: str) -> dict[str, tuple[str, ...]]:
    """A form's lemmas by part of speech, with `past` apart: that of *see* is not the verb *saw*."""
    import lemminflect

    form = form.lower()
    by_pos = {
        pos: lemmas
        for tag, lemmas in lemminflect.getAllLemmas(form).items()
        if (pos := part_of_speech(tag, "universal"))
    }
    # Rare readings yield to the usual one: *worse* is not *wrong*, and *leaves* are not *leave*.
    usual = {pos: lemmas if pos == "noun" else lemmas[:1] for pos, lemmas in by_pos.items()}
    if leaf := tuple(lemma for lemma in usual.get("noun", ()) if lemma.endswith(("f", "fe"))):
        usual["noun"] = leaf
    if verbs := by_pos.get("verb"):
        usual |= {PAST: verbs[:1], "verb": (form,) if form in verbs else verbs[:1]}
    return usual


def english_lemma(form: str, proposed: str) -> str:
    """Correct the lemmatiser's errors with known forms, such as *growe* for *growing*."""
    if proposed.lower() == form.lower() or form.lower() in CLOSED_CLASSES["en"].function_words:
        return proposed
    known = english_lemmas(form)
    if any(proposed.lower() in lemmas for lemmas in known.values()):
        return proposed
    return next((known[pos][0] for pos in (PAST, "noun", "adjective") if pos in known), proposed)


def english_forms(lemma: str) -> set[str]:
    import lemminflect

    return {form for forms in lemminflect.getAllInflections(lemma).values() for form in forms}


def german_noun(form: str) -> str:
    """The lemma of a form that is taken for a noun."""
    return str(_tagger("de").analyze(form[:_LONGEST], pos="NN")[0])


def is_german_name(word: str) -> bool:
    return bool(_tagger("de").analyze(word[:_LONGEST].capitalize())[1] == "NE")
