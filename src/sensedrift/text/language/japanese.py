"""Japanese words with their dictionary forms, from Sudachi."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from sensedrift.text.records import Token

_MOST = 4000  # characters at once. Sudachi takes 49,149 bytes.
_CLASSES = {
    "名詞": "noun",
    "動詞": "verb",
    "形容詞": "adjective",
    "形状詞": "adjective",
    "副詞": "adverb",
}


@cache
def _tokenizer() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="small").tokenizer()


def japanese_tokens(text: str) -> Iterator[Token]:
    """Cut a text into tokens, each an exact slice of it. 食べた is 食べ, of 食べる, and た."""
    for start in range(0, len(text), _MOST):
        for word in _tokenizer().tokenize(text[start : start + _MOST]):
            if form := word.surface().strip():
                first, second, *_ = word.part_of_speech()
                pos = "name" if second == "固有名詞" else _CLASSES.get(first, "")
                yield Token(form, form if word.is_oov() else word.dictionary_form(), pos)


def japanese_lemma(form: str) -> str | None:
    """The lemma of a form that is one word of the dictionary."""
    words = _tokenizer().tokenize(form[:_MOST])
    return str(words[0].dictionary_form()) if len(words) == 1 and not words[0].is_oov() else None
