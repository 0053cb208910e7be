"""Verbs whose particle stands apart, as in *er hob es auf*. Their lemma is the whole verb."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import compress, count
from operator import itemgetter

from sensedrift.text.language.function_words import CLOSED_CLASSES
from sensedrift.text.records import Token

JOINS_PARTICLES = ("de", "nl", "af", "lb", "gsw", "nds", "fy", "yi", "hu")  # unlike *give up*
_GERMAN = """ab an auf aus bei ein mit nach vor zu um zurück zusammen weg fort los fest frei statt
teil dar durch über unter nieder empor entgegen gegenüber weiter wieder her hin heim hoch bereit
voran voraus vorbei vorüber herab heran herauf heraus herbei herein herüber herum herunter hervor
hinab hinauf hinaus hinein hinüber hinunter hinweg hinzu umher überein zugrunde zurecht auseinander
bevor davon dazu inne kund preis wahr kennen nahe fern fehl still bekannt verloren übrig zustande
wider aufeinander einher entlang zutage gefangen dahin beiseite hinterher"""
PARTICLES = frozenset(_GERMAN.split())

_LINKS = ("und", "oder", "aber", "sondern", "sowie", "wie", "als")
_CLAUSE_ENDS = re.compile(rf"(?:[\"'»«“”] )?(?:[.,;:!?…()–—]|--|$)|(?:{'|'.join(_LINKS)}) ")
_PAIR = re.compile(r"\b(?:ab und zu|hin und (?:her|wieder)|auf und ab|nach (?:und nach|wie vor))\b")
_PARTICIPLE = re.compile(r"(?:ge.+(?:t|en)|.+end)(?:e[mnrs]?)?")
_AUXILIARIES = {"sein", "werden", "haben", "können", "müssen", "sollen", "wollen", "dürfen"}


def with_particle(particle: str, form: str, lemma: str) -> str:
    """Put a particle before its verb's lemma, unless a treebank has done so."""
    particle = particle.lower()
    has_it = lemma.lower().startswith(particle) and not form.lower().startswith(particle)
    return lemma if has_it or not particle.isalpha() else particle + lemma


def is_with_particle(lemma: str, verb: str) -> bool:
    return lemma.endswith(verb) and lemma.removesuffix(verb) in PARTICLES


class GermanVerbs:
    """Links particles to verbs without a parser. `lemma` looks a form up in a dictionary."""

    def __init__(self, lemma: Callable[[str], str | None]) -> None:
        self._lemma = lru_cache(maxsize=100_000)(lemma)
        self._verb_of = lru_cache(maxsize=100_000)(self._finite_verb)

    def with_particles(self, tokens: list[Token]) -> list[Token]:
        """Give each particle at a clause's end to the nearest verb that makes a word with it."""
        for at in compress(count(), map(PARTICLES.__contains__, map(itemgetter(0), tokens))):
            if not _ends_clause(tokens, at):
                continue
            for place in range(at - 1, -1, -1):
                if (token := tokens[place]).form in (";", ":", "!", "?"):
                    break
                if not (verb := self._verb_of(token)):
                    continue
                before, whole = tokens[place - 1].form if place else "", tokens[at].form + verb
                is_noun = not token.form.islower() and (before.isalnum() or before == ",")
                if not is_noun and before != "zu" and self._lemma(whole) == whole:
                    tokens[place] = token._replace(lemma=whole)
                    break
        return tokens

    def _finite_verb(self, token: Token) -> str | None:
        """The verb of which the token may be a finite form."""
        form, lemma = token.form.lower(), token.lemma.lower()
        if token.pos not in ("", "verb") or form in CLOSED_CLASSES["de"].function_words:
            return None
        if lemma == form and not lemma.endswith("n"):  # The dictionary takes *stand* for a noun.
            lemma = self._lemma(f"{form}en") or ""
            lemma *= not lemma.startswith(form)
        is_participle = _PARTICIPLE.fullmatch(form) and not re.match("ge.+n$|.*enden$", lemma)
        is_verb = lemma.endswith(("en", "ln", "rn", "tun")) and lemma not in _AUXILIARIES
        return lemma if is_verb and not is_participle else None


def _ends_clause(tokens: list[Token], at: int) -> bool:
    if at + 1 < len(tokens) and (word := tokens[at + 1].form).isalpha() and word not in _LINKS:
        # The clause of *fing an zu lachen* ends without a comma.
        return word == "zu" and tokens[at].form in ("an", "auf", "fort")
    near = [token.form for token in tokens[max(0, at - 2) : at + 3]]
    following = " ".join(near[min(at, 2) + 1 :])
    return bool(_CLAUSE_ENDS.match(following)) and not _PAIR.search(" ".join(near))
