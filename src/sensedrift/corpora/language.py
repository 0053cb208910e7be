"""Split, tokenise and lemmatise raw text."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex
import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from sensedrift.corpora.records import Marked, Origin, Sentence, Token
from sensedrift.errors import InputError
from sensedrift.spelling import nfc

_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
# The tokeniser would keep "war--and" and "_very_" as single words.
_GLUED = re.compile(r"--+|(?<![^\W_])[_*]+|[-_*]+(?![^\W_])")


def tokenize(text: str) -> list[str]:
    """Words and punctuation marks, each an exact slice of the text."""
    if "-" in text or "_" in text or "*" in text:
        text = _GLUED.sub(r" \g<0> ", text)
    return simplemma.simple_tokenizer(text)


def token_spans(text: str, forms: list[str]) -> list[tuple[int, int]]:
    """Where each of a text's tokens starts and ends."""
    spans, end = [], 0
    for form in forms:
        start = text.index(form, end)
        end = start + len(form)
        spans.append((start, end))
    return spans


class Language:
    """The raw-text tools for one language."""

    def __init__(self, code: str, *, lemmatize: bool = True) -> None:
        self.code = code
        self._dictionary = _DICTIONARY_NAMES.get(code, code) if lemmatize else None
        if lemmatize and self._dictionary not in SUPPORTED_LANGUAGES:
            raise InputError(
                f'language: there is no lemmatiser for "{code}". Use a code such as en, de or no, '
                'or set "lemmatize: false" to take words as they are written.'
            )
        self.token = lru_cache(maxsize=500_000)(self._token)

    def _token(self, form: str) -> Token:
        if self._dictionary is None:
            return Token(form, form)
        return Token(form, simplemma.lemmatize(form.replace("’", "'"), self._dictionary))

    def sentences(self, text: str, origin: Origin) -> Iterator[Sentence]:
        """A blank line ends a sentence; a single line break does not."""
        text = nfc(text).replace("\r\n", "\n").replace("\r", "\n")
        for paragraph in re.split(r"\n\s*\n", text):
            for sentence in sentencex.segment(self.code, " ".join(paragraph.split())):
                yield self.sentence(sentence.strip(), origin)

    def sentence(self, text: str, origin: Origin) -> Sentence:
        return Sentence(origin, list(map(self.token, tokenize(text))), text)

    def lemmatized(self, marked: Marked, lemma: str) -> Marked:
        """The text in lemmas, with `lemma` in the target's place."""
        left, right = (
            [self.token(form).lemma for form in tokenize(side)]
            for side in (marked.left, marked.right)
        )
        return Marked.between(left, lemma, right)
