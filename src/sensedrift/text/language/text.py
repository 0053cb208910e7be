"""Split, tokenise and lemmatise raw text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean

import sentencex
import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import (
    DEFAULT_DICTIONARY_FACTORY,
    SUPPORTED_LANGUAGES,
)

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.text.language.function_words import CLOSED_CLASSES
from sensedrift.text.language.inline_tags import Tagging, at_punctuation, tagging_of
from sensedrift.text.language.japanese import japanese_lemma, japanese_tokens
from sensedrift.text.language.letters import lower, match_key, plain, respellings, standard
from sensedrift.text.language.markup import without_markup
from sensedrift.text.language.pages import rejoined, running_text
from sensedrift.text.language.particles import GermanVerbs
from sensedrift.text.language.readings import PAST, english_lemma, english_lemmas
from sensedrift.text.language.tags import any_part_of_speech
from sensedrift.text.language.tokens import is_unspaced, token_spans, tokenize
from sensedrift.text.records import Date, Origin, Sentence, Token

CAPITALISES_NOUNS = ("de", "lb")

_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_ENCLOSING = re.compile(r"""["«»‹›“”„‚‘()\[\]'’](?<!\w['’](?=\w))""")  # but no apostrophe
_ORDINAL = re.compile(r"\.(?<=\d\.)(?<!\d{4}\.)(?= (\w+))")
# These write an ordinal number with a dot.
_ORDINAL_DOTS = "de lb no nb nn da is fo fi et lv pl cs sk hu sl hr sr bs tr"


def has_dictionary(code: str) -> bool:
    return code == "ja" or _DICTIONARY_NAMES.get(code, code) in SUPPORTED_LANGUAGES


def readable(text: str) -> str:
    """A text without markup and without tags on its words, to tell its language by."""
    tagging = tagging_of(text := without_markup(text, Counter()))
    return " ".join(tagging.fields(word)[0] for word in text.split()) if tagging else text


def known_share(words: list[str], code: str) -> float:
    """The share of the words that are in the language's dictionary."""
    if not has_dictionary(code):
        return 0
    return fmean(map(Language(code).knows, words))


def _split(paragraph: str, shown: str, code: str) -> Iterator[str]:
    """Split into sentences, hiding quotes and brackets, inside which the splitter ends none.

    Otherwise a long speech, or all that follows an unclosed quote, would be one sentence.
    """
    start = 0
    for sentence in sentencex.get_sentence_boundaries(code, _ENCLOSING.sub(" ", shown)):
        # Of the marks between two sentences, those after the last space open the next one.
        end = sentence["end_index"]
        blank = len(sentence["text"]) - len(sentence["text"].rstrip())
        if end < len(paragraph):
            end = paragraph.rfind(" ", end - blank, end) + 1 or end
        yield paragraph[start:end].strip()
        start = end
    yield paragraph[start:].strip()


class Language:
    """The raw-text tools for one language. They count their `repairs` by the texts' dates."""

    def __init__(self, code: str, lemmatize: bool = True) -> None:
        self.code = code
        self._dictionary = _DICTIONARY_NAMES.get(code, code) if lemmatize else None
        if lemmatize and not has_dictionary(code):
            raise InputError(
                f'language: there is no lemmatiser for "{code}". Use a code such as en, de or no, '
                'or set "lemmatize: false" to take words as they are written.'
            )
        self.has_dictionary = lemmatize
        self.repairs = defaultdict[Date, Counter[str]](Counter)
        self.token = lru_cache(maxsize=500_000)(self._token)
        self._tagged_token = lru_cache(maxsize=500_000)(self._with_tag)
        self._verbs = GermanVerbs(self.lemma) if code == "de" and lemmatize else None

    def _token(self, form: str) -> Token:
        if self._dictionary is None:
            return Token(form, form)
        if self.code == "ja":
            return Token(form, self.lemma(form) or form)
        word = self.respelled(self._looked_up(form))
        lemma = simplemma.lemmatize(word, self._dictionary)
        return Token(form, english_lemma(word, lemma) if self.code == "en" else lemma)

    def respelled(self, word: str) -> str:
        """The known word that an unknown one is in today's letters, or else the same."""
        is_acronym = len(word) < 4 and word[1:] != word[1:].lower()
        candidates = [] if is_acronym else list(respellings(small := word.lower()))
        if not candidates or self._is_current(word) or self._is_current(small):
            return word
        as_noun = word.istitle() and self.code in CAPITALISES_NOUNS
        spellings = (form for new in candidates for form in [new.capitalize()] * as_noun + [new])
        return next(filter(self._is_current, spellings), word)

    def _is_current(self, word: str) -> bool:
        """Whether a spelling is today's. The English dictionary also has old ones, as *giue*."""
        return bool(english_lemmas(word) if self.code == "en" else self.lemma(word))

    def _with_tag(self, form: str, tag: str, lemma: str) -> Token:
        pos = any_part_of_speech(tag, self.code)
        if not lemma and self.code == "en" and self.has_dictionary:
            reading = PAST if re.match("(?i)v.[dn]", tag) else pos
            lemma = next(iter(english_lemmas(form).get(reading, ())), "")
        return Token(form, lemma or self.token(form).lemma, pos)

    def with_particles(self, tokens: list[Token]) -> list[Token]:
        """Give German verbs the particles that stand apart from them."""
        return self._verbs.with_particles(tokens) if self._verbs else tokens

    def knows(self, form: str) -> bool:
        if self.code == "ja":
            return bool(self.lemma(form))
        return bool(
            self._dictionary and simplemma.is_known(self._looked_up(form), self._dictionary)
        )

    def _looked_up(self, form: str) -> str:
        """The spelling to look a form up by. The dictionary would put a dot on the Turkish I."""
        word = standard(form, self.code) or form
        small = lower(word, self.code)
        return small if small != word.lower() and self.lemma(small) else word

    def lemma(self, form: str) -> str | None:
        """The dictionary's lemma for exactly this form."""
        if self._dictionary is None:
            return None
        if self.code == "ja":
            return japanese_lemma(form)
        return DEFAULT_DICTIONARY_FACTORY.get_dictionary(self._dictionary).get(form)

    def noun(self, word: str) -> str | None:
        """The word as the dictionary spells it, if it is a lemma there that can be a noun."""
        word = word.capitalize() if self.code in CAPITALISES_NOUNS else word.lower()
        lemma = self.lemma(word) or ""
        return word if lemma.replace("ß", "ss") == word.replace("ß", "ss") else None

    def sentences(self, text: str, origin: Origin, lines: str = "wrapped") -> Iterator[Sentence]:
        """Split raw text, whose `lines` are wrapped, or else are paragraphs or sentences."""
        repairs = self.repairs[origin.date]
        text = without_markup(text.replace("\r\n", "\n").replace("\r", "\n"), repairs)
        if tagging := tagging_of(text):
            return self._tagged(plain(text), tagging, origin, lines)
        if lines == "sentences":
            sentences = (" ".join(line.split()) for line in plain(text).split("\n"))
            return (self.sentence(sentence, origin) for sentence in sentences)
        if lines == "wrapped" and "\n" in text:
            return self.paragraphs(running_text(text, repairs), origin)
        return self.paragraphs(text.replace("\n", "\n\n"), origin)

    def _tagged(
        self, text: str, tagging: Tagging, origin: Origin, lines: str
    ) -> Iterator[Sentence]:
        for block in re.split(r"\n\s*\n" if lines == "wrapped" else "\n", text):
            tokens = [self._tagged_token(*tagging.fields(word)) for word in block.split()]
            self.repairs[origin.date]["tags taken off words"] += len(tokens)
            for sentence in [tokens] if lines == "sentences" else at_punctuation(tokens):
                yield Sentence(origin, self.with_particles(sentence))

    def paragraphs(self, text: str, origin: Origin) -> Iterator[Sentence]:
        """Split text into sentences. A blank line ends one; a single line break does not."""
        text = rejoined(plain(text), self.knows, self.repairs[origin.date])
        for paragraph in (" ".join(lines.split()) for lines in re.split(r"\n\s*\n", text)):
            dotted = self.code in _ORDINAL_DOTS.split()
            shown = _ORDINAL.sub(self._full_stop, paragraph) if dotted else paragraph
            for sentence in filter(None, _split(paragraph, shown, self.code)):
                yield self.sentence(sentence, origin)

    def _full_stop(self, dot: re.Match[str]) -> str:
        """Keep a number's dot if the next word owes its capital to a sentence's start, else "x"."""
        word, closed = dot[1], CLOSED_CLASSES.get(self.code)
        if self.code in CAPITALISES_NOUNS:
            starts = self.knows(word.lower()) and not self.token(word).lemma.istitle()
        else:
            starts = not closed
        return "." if word.istitle() and (starts or (closed and word.lower() in closed[0])) else "x"

    def sentence(self, text: str, origin: Origin) -> Sentence:
        return Sentence(origin, self.with_particles(self.tokens(text)), text)

    def tokens(self, text: str) -> list[Token]:
        if self.code == "ja":
            tokens = japanese_tokens(text)
            return [token if self.has_dictionary else self.token(token.form) for token in tokens]
        return list(map(self.token, tokenize(text)))

    def lemmatized(self, marked: Marked, lemma: str) -> Marked:
        """The text in lemmas, with `lemma` in the target's place."""
        left = [token.lemma for token in self.tokens(marked.left)]
        right = [token.lemma for token in self.tokens(marked.right)]
        return Marked.between(left, lemma, right)

    def find(self, text: str, target: str) -> Marked:
        """The target's first occurrence by form or lemma, or else with other hyphens or spaces.

        Where there is none, the span is empty.
        """
        tokens = self.sentence(text, Origin("")).tokens
        forms = [token.form for token in tokens]
        wanted = [match_key(token.form, self.code) for token in self.tokens(target)]
        readings = [
            [match_key(word, self.code) for word in (*token[:2], self.token(token.form).lemma)]
            for token in tokens
        ]
        spans = token_spans(text, forms)
        for first in range(len(forms) - len(wanted) + 1 if wanted else 0):
            if all(word in readings[first + offset] for offset, word in enumerate(wanted)):
                return Marked(text, spans[first][0], spans[first + len(wanted) - 1][1])
        loosely = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", target)))
        whole = loosely if is_unspaced(target) else rf"(?<!\w){loosely}(?:e?s)?(?!\w)"
        match = re.search(whole, text, re.IGNORECASE)
        return Marked(text, *match.span()) if match else Marked(text, 0, 0)
