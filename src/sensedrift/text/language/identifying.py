"""Which language a text is in, and whether that is clearly another than the one given.

The identifier names a language for any text. The dictionaries then tell how sure that is: old
spelling and dialects are known less well, but no other language knows them much better.
"""

from collections.abc import Iterable
from functools import cache
from statistics import fmean
from typing import Any

from sensedrift.text.language.letters import is_letters, plain
from sensedrift.text.language.text import has_dictionary, known_share
from sensedrift.text.language.tokens import tokenize

WELL_KNOWN = 0.7  # of a text's words
_MARGIN = 0.25  # English has 100% in its own dictionary, and 56% in the German one.
_HALF, _OTHER_SCRIPT = 0.5, 0.1
_SURE = 0.7  # Made-up words get up to 0.6, and a dialect 0.75.
_FEWEST_WORDS = 20
_NO_LANGUAGE = "zxx"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


class Specimen:
    """A sample of a period's text, and the language that it is identified as."""

    def __init__(self, text: str) -> None:
        self.words = [word for word in tokenize(plain(text)) if is_letters(word)]
        self.is_long = len(self.words) >= _FEWEST_WORDS
        self.language: str
        self.language, confidence = (
            _identifier().classify(text) if self.is_long else (_NO_LANGUAGE, 0)
        )
        self.is_sure = confidence >= _SURE

    def known(self, code: str) -> float:
        return known_share(self.words, code)

    def contradicts(self, code: str) -> bool:
        if self.language in (code, _NO_LANGUAGE) or not has_dictionary(code):
            return False
        if self.is_sure and self.known(code) < _OTHER_SCRIPT:
            return True
        return self.known(self.language) >= max(WELL_KNOWN, self.known(code) + _MARGIN)


def language_of(specimens: Iterable[Specimen]) -> str:
    """The language whose dictionary knows the periods best, or English if text is too scarce."""
    clear = [specimen for specimen in specimens if specimen.language != _NO_LANGUAGE]
    if not (named := list(dict.fromkeys(specimen.language for specimen in clear))):
        return "en"
    known = {code: fmean(specimen.known(code) for specimen in clear) for code in ("en", *named)}
    best = max(known, key=known.__getitem__)
    return best if known[best] >= _HALF else next((s.language for s in clear if s.is_sure), "en")
