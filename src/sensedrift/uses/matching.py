"""Where targets stand in a part of a corpus."""

import os
import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.spelling import tidy
from sensedrift.text.language.letters import match_key, plain, standard, unaccented
from sensedrift.text.language.particles import is_with_particle
from sensedrift.text.language.readings import (
    PAST,
    TAGGERS,
    WINDOW,
    english_forms,
    english_lemmas,
    german_noun,
    pos_at,
)
from sensedrift.text.language.text import CAPITALISES_NOUNS, Language
from sensedrift.text.language.tokens import is_unspaced, tokenize
from sensedrift.text.records import Token
from sensedrift.text.sentences import Sentences
from sensedrift.uses.keys import KEYED, likely_types, match_keys

Positions = NDArray[np.int64]

_LONGEST_IN_THREE = 12  # characters of a word that is also sought in three pieces
_UMLAUTS = str.maketrans("aou", "äöü")
_LAST_BACK_VOWEL = re.compile(r"(au|[aou])(?=[^aou]*$)")
_GERMAN_ENDINGS = ("", "e", "en", "n", "er", "ern", "es", "s")


def patterns(target: Target) -> list[tuple[str, ...]]:
    """Each spelling as tokens. A tagged corpus may keep "U.S." whole where ours splits it."""
    phrases = {
        tuple(words)
        for spelling in map(plain, target.spellings)
        for words in (spelling.split(), tokenize(spelling), [spelling])
        if words
    }
    phrases |= {cut for spelling in target.spellings for cut in _cuts(spelling)}
    if not target.forms:
        phrases |= set(_compound_spellings(target))
    return sorted(phrases, key=lambda words: (-len(words), words))


def _cuts(word: str) -> Iterator[tuple[str, ...]]:
    """Yield the ways to cut an unspaced word, which a segmenter may cut in only some sentences."""
    if is_unspaced(word) and " " not in word:
        yield tuple(word)
        for count in range(1, 2 + (len(word) <= _LONGEST_IN_THREE)):
            for cuts in combinations(range(1, len(word)), count):
                yield tuple(word[a:b] for a, b in pairwise((0, *cuts, len(word))))


def _compound_spellings(target: Target) -> Iterator[tuple[str, ...]]:
    """Open, hyphenated and closed spellings. The lemmatiser may miss the last two, or plurals."""
    name, head = target.name, (target.head or "").lower()
    parts = re.split("[ -]", name)
    if len(parts) == 1 and head and name.lower().endswith(head):
        parts = [name[: -len(head)], name[-len(head) :]]
    if len(parts) == 2 and all(map(str.isalpha, parts)):
        first, last = parts
        yield from [(first, last), (first, "-", last)]
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([sxz]|[cs]h)$", r"\1e", last)) + "s"
        yield from ((first + link + end,) for link in ("", "-") for end in (last, plural))


class Index:
    """The positions of all tokens whose form or lemma is one of some words."""

    def __init__(self, part: Sentences, words: Iterable[str], language: Language) -> None:
        self._part, self._language = part, language
        self._tagged = has_tags(part)
        # Without tags of its own, a corpus has our lemmatiser's lemmas, which know no context.
        self._tags = not self._tagged and language.code in TAGGERS
        self._further = {
            word: further_forms(word, language) if self._tags and language.has_dictionary else set()
            for word in words
        }
        wanted = {key for word in self._further for key in _keys(word, language)}
        wanted = wanted.union(*self._further.values())
        self._types: dict[str, dict[int, Token]] = defaultdict(dict)
        relevant = np.zeros(len(part.types), dtype=bool)
        likely = likely_types(part, wanted, language.code)
        for column in KEYED:
            keys = match_keys(part.types[column].take(likely), language.code)
            rows = np.flatnonzero(pc.is_in(keys, pa.array(wanted, pa.string())).to_numpy(False))
            relevant[ids := likely[rows]] = True
            tokens = map(Token, *part.types.take(ids).to_pydict().values())
            for key, type_id, token in zip(keys.take(rows).to_pylist(), ids, tokens, strict=True):
                self._types[key][int(type_id)] = token
        positions = np.flatnonzero(relevant[part.tokens])
        self._positions = positions[np.argsort(part.tokens[positions], kind="stable")]
        self._sorted_types = part.tokens[self._positions]

    def find(self, target: Target, spellings: list[tuple[str, ...]]) -> tuple[Positions, Positions]:
        """The first token and the length of each match. At one place, the longest wins."""
        hits = [(self._phrase(target, words), len(words)) for words in spellings]
        starts, first = np.unique(np.concatenate([at for at, _ in hits]), return_index=True)
        return starts, np.concatenate([np.full(len(at), length) for at, length in hits])[first]

    def _phrase(self, target: Target, words: tuple[str, ...]) -> Positions:
        # The part of speech is that of the last word, the head of an English compound.
        starts = self._word(words[-1], target, target.pos, alone=len(words) == 1) - (len(words) - 1)
        for offset, word in enumerate(words[:-1]):
            starts = starts[np.isin(starts + offset, self._word(word, target, None))]
        if len(words) == 1:
            return starts
        sentence = self._part.sentence_at
        return starts[sentence(starts) == sentence(starts + len(words) - 1)]

    def _word(self, word: str, target: Target, pos: str | None, alone: bool = False) -> Positions:
        """Find a word's positions. In a phrase, the other words settle which lemma a form has."""
        language, positions = self._language, [self._positions[:0]]
        if pos and not (self._tagged or self._tags):
            raise InputError(f'targets: "{target.name}" has a pos, but this text has no tags.')
        is_noun = language.code in CAPITALISES_NOUNS and language.noun(word) == word
        direct = ChainMap(*(self._types.get(key, {}) for key in _keys(word, language)))
        further = [] if target.forms else [self._types.get(key, {}) for key in self._further[word]]
        for type_id, token in ChainMap(direct, *further).items():
            if (
                (self._tagged and pos not in (None, token.pos))
                or (target.case_sensitive and _other_case(token.form, word))
                or (target.exact_lemma and token.lemma != word)
                or (is_noun and _is_no_noun(token))
                or (
                    language.code == "de"
                    and not target.forms
                    and is_with_particle(token.lemma, word)
                )
                or (target.head and _is_participle(token.form, word))
            ):
                continue
            by_pos = {"": type_id in direct}
            if self._tags and language.has_dictionary and not (target.forms or target.exact_lemma):
                by_pos = belongs(
                    language.respelled(token.form),
                    word,
                    language.code,
                    by_lemmatiser=type_id in direct,
                )
            if not alone:
                by_pos = {"": type_id in direct or any(by_pos.values())}
            if pos and self._tags:
                tags = (pos, PAST) if pos == "verb" else (pos,)
                by_pos = {"": False} | {tag: by_pos.get(tag, by_pos[""]) for tag in tags}
            positions.append(self._where(type_id, by_pos))
        return np.concatenate(positions)

    def _where(self, type_id: int, by_pos: dict[str, bool]) -> Positions:
        """Find a type's positions that `by_pos` admits. The tagger runs only where it matters."""
        first, stop = self._sorted_types.searchsorted(np.array([type_id, type_id + 1], np.int32))
        positions = self._positions[first:stop] if any(by_pos.values()) else self._positions[:0]
        if all(by_pos.values()):
            return positions
        tags = (tagged_at(self._part, at, self._language.code) for at in positions.tolist())
        return positions[np.array([by_pos.get(tag, by_pos[""]) for tag in tags], bool)]


def has_tags(part: Sentences) -> bool:
    return bool(pc.any(pc.not_equal(part.types["pos"], "")).as_py())


def tagged_at(part: Sentences, at: int, code: str) -> str:
    """The part of speech that our tagger gives a token."""
    sentence = int(part.sentence_at(np.asarray(at)))
    start = max(at - WINDOW, part.starts[sentence])
    around = part.tokens[start : min(at + WINDOW + 1, part.starts[sentence + 1])]
    return pos_at(tuple(part.types["form"].take(around).to_pylist()), int(at - start), code)


def _keys(word: str, language: Language) -> list[str]:
    """A word's match key. Greek has a second, since its capitals drop the accents."""
    key = match_key(word, language.code)
    if language.code in ("el", "grc"):
        lemma = language.token(word).lemma if word.isupper() else word
        return list(dict.fromkeys([key, unaccented(key), match_key(lemma, language.code)]))
    return [key]


def _is_no_noun(token: Token) -> bool:
    """Whether case and tag rule out a noun: in German, *würde* is no *Würde*."""
    return token.form.islower() and token.lemma.islower() and token.pos != "noun"


def _is_participle(form: str, word: str) -> bool:
    """Whether the form adds -ed or -ing to the word: *gold mined* is no *gold mine*."""
    return any(form.lower().endswith(end) and not word.endswith(end) for end in ("ed", "ing"))


def _other_case(form: str, word: str) -> bool:
    """Whether the letters that an inflected form shares with the word differ in case."""
    form = tidy(form)
    shared = max(1, len(os.path.commonprefix([form.lower(), word.lower()])))
    return any(a.isupper() != b.isupper() for a, b in zip(form[:shared], word, strict=False))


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
