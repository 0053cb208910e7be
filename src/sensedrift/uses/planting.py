"""Planted words: change of a known size, made by passing one word's uses off as another's."""

import os
import re
from collections import Counter

from sensedrift.config.sources import Planted
from sensedrift.corpora.records import Marked, Use
from sensedrift.uses.sampling import shuffled

HOST, DONOR = "host", "donor"  # the gold senses


def plant(
    planted: Planted, host: list[Use], donor: list[Use], *, period: str, seed: int
) -> list[Use]:
    """The host's uses, with a share of those in `period` replaced by rewritten donor uses.

    If the donor has too few uses, the period shrinks so that the share still holds.
    """
    hosts = shuffled([use for use in host if use.period == period], seed, planted.name)
    donors = shuffled([use for use in donor if use.period == period], seed, planted.name)
    total = min(len(hosts), int(len(donors) / planted.share)) if planted.share else len(hosts)
    replaced = round(total * planted.share)
    kept = [use for use in host if use.period != period] + hosts[: total - replaced]
    rewritten = [rewrite(use, host, donor) for use in donors[:replaced]]
    return [
        *(use._replace(gold_sense=HOST) for use in kept),
        *(use._replace(id=f"{use.id}:planted", gold_sense=DONOR) for use in rewritten),
    ]


def rewrite(use: Use, host: list[Use], donor: list[Use]) -> Use:
    """A donor's use, with the host wherever the donor stood in either view."""
    lemma, donor_lemma = host[0].lemma.word, use.lemma.word
    attested = Counter(other.token.word.lower() for other in host)
    spellings = {donor_lemma.lower(), *(other.token.word.lower() for other in donor)}
    any_form = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{any_form})(?!\w)", re.IGNORECASE)

    def host_form(written: str) -> str:
        form = lemma
        if written.lower() != donor_lemma.lower():  # Inflected: take the likest ending.
            inflected = sorted(set(attested) - {lemma.lower()}) or [lemma]
            form = max(inflected, key=lambda f: (_shared_ending(f, written.lower()), attested[f]))
        if written.isupper():
            return form.upper()
        return form[0].upper() + form[1:] if written[0].isupper() else form

    sides = (use.token.left, use.token.right)
    left, right = (pattern.sub(lambda found: host_form(found[0]), side) for side in sides)
    token = Marked.join(left, host_form(use.token.word), right)
    left, right = (pattern.sub(lambda _: lemma, side) for side in (use.lemma.left, use.lemma.right))
    return use._replace(token=token, lemma=Marked.join(left, lemma, right))


def _shared_ending(a: str, b: str) -> int:
    return len(os.path.commonprefix([a[::-1], b[::-1]]))
