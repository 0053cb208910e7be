"""Verbs whose particle stands apart, as in *er hob es auf*. Their lemma is the whole verb."""

import re
from collections.abc import Callable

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

_CLAUSE_ENDS = re.compile(
    r"(?:[\"'»«“”] )?(?:[.,;:!?…()–—]|--|$)|(?:und|oder|aber|sondern|sowie|wie|als) "
)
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


def german_verbs(tokens: list[Token], joined: Callable[[str, Token], str | None]) -> list[Token]:
    """Give each particle at a clause's end to the nearest verb that it can be `joined` to."""
    for at in [at for at, token in enumerate(tokens) if token.form in PARTICLES]:
        near = [token.form for token in tokens[max(0, at - 2) : at + 3]]
        following = " ".join(near[min(at, 2) + 1 :])
        if not _CLAUSE_ENDS.match(following) or _PAIR.search(" ".join(near)):
            continue
        for verb in range(at - 1, -1, -1):
            if tokens[verb].form in (";", ":", "!", "?"):
                break
            if _may_be_finite(tokens, verb) and (lemma := joined(tokens[at].form, tokens[verb])):
                tokens[verb] = tokens[verb]._replace(lemma=lemma)
                break
    return tokens


def _may_be_finite(tokens: list[Token], at: int) -> bool:
    (form, lemma, pos), before = tokens[at], tokens[at - 1].form if at else ""
    is_noun = not form.islower() and (before.isalnum() or before == ",")
    if is_noun or before == "zu" or pos not in ("", "verb") or lemma in _AUXILIARIES:
        return False
    is_participle = _PARTICIPLE.fullmatch(form.lower()) and not re.match("ge.+n$|.*enden$", lemma)
    return not is_participle and form.lower() not in CLOSED_CLASSES["de"].function_words
