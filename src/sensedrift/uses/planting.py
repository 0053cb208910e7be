"""Planted words: change of a known size, made by passing one word's uses off as another's."""

import os
import re
from collections import Counter

from sensedrift.config.sources import Planted
from sensedrift.marked import Marked
from sensedrift.spelling import is_word
from sensedrift.text.language.text import Language
from sensedrift.text.language.tokens import tokenize
from sensedrift.text.records import Use
from sensedrift.uses.sampling import shuffled

HOST, DONOR = "host", "donor"  # the gold senses


def plant(
    planted: Planted,
    host: list[Use],
    donor: list[Use],
    language: Language,
    *,
    periods: list[str],
    seed: int,
) -> list[Use]:
    """The host's uses, with a share of those in `periods` replaced by rewritten donor uses.

    If the donor has too few uses, a period shrinks so that the share still holds.
    """
    kept, moved = [use for use in host if use.period not in periods], list[Use]()
    for period in periods:
        hosts, donors = (
            shuffled([use for use in uses if use.period == period], seed, planted.name)
            for uses in (host, donor)
        )
        total = min(len(hosts), int(len(donors) / planted.share)) if planted.share else len(hosts)
        replaced = round(total * planted.share)
        kept, moved = kept + hosts[: total - replaced], moved + donors[:replaced]
    disguise = Disguise(host, donor, language) if moved else None
    rewritten = [disguise(use, mark=True) for use in moved if disguise]
    return [
        *(use._replace(gold_sense=HOST, ratings=()) for use in kept),
        *(use._replace(id=f"{use.id}:planted", gold_sense=DONOR, ratings=()) for use in rewritten),
    ]


class Disguise:
    """Writes the host wherever the donor stands, in both views of a use."""

    def __init__(self, host: list[Use], donor: list[Use], language: Language) -> None:
        self._host, self._donor = host[0].lemma.word, donor[0].lemma.word.lower()
        self._english = language.code == "en"
        self._attested = Counter(use.token.word.lower() for use in host)
        spellings = {self._donor, *(use.token.word.lower() for use in donor)}
        # A form that the sample never has as its target can still stand in a context.
        forms = {form for use in (*host, *donor) for form in tokenize(use.token.text)}
        spellings |= {f.lower() for f in forms if language.token(f).lemma.lower() == self._donor}
        any_form = "|".join(map(re.escape, sorted(spellings, key=lambda form: (-len(form), form))))
        self._pattern = re.compile(rf"(?<![^\W_])({any_form})(?![^\W_])", re.IGNORECASE)

    def __call__(self, use: Use, *, mark: bool) -> Use:
        """Rewrite a use. With `mark`, it is the donor's, so its target is rewritten too."""
        left = self._replaced("", use.token.left)
        word = self._form(use.token.word, left) if mark else use.token.word
        token = Marked.join(self._before(left, word), word, self._replaced(word, use.token.right))
        sides = (use.lemma.left, use.lemma.right)
        left, right = (self._pattern.sub(lambda _: self._host, side) for side in sides)
        use = use._replace(
            before=self._replaced("", use.before), after=self._replaced("", use.after)
        )
        return use._replace(token=token, lemma=Marked.join(left, self._host, right))

    def _replaced(self, before: str, text: str) -> str:
        done, *rest = self._pattern.split(text)
        for written, after in zip(rest[::2], rest[1::2], strict=True):
            word = self._form(written, before + done)
            done = self._before(done, word) + word + after
        return done

    def _form(self, written: str, before: str) -> str:
        form, lower = self._host, written.lower()
        if lower != self._donor:  # Inflected: take the likest ending.
            inflected = sorted(set(self._attested) - {form.lower()}) or [form]
            form = max(inflected, key=lambda f: (_shared_ending(f, lower), self._attested[f]))
        if written.isupper():
            return form.upper()
        # Inside a sentence a capital would be the donor's own, as in "Gothic".
        capital = self._host[0].isupper() or (written[0].isupper() and not is_word(before))
        return form[0].upper() + form[1:] if capital else form

    def _before(self, text: str, word: str) -> str:
        """Fit an English "a" or "an" at the text's end to the word's first letter."""
        ending = "n" if word[0].lower() in "aeiou" else ""
        return re.sub(r"(?i)(?<!\w)(a)n?( )$", rf"\1{ending}\2", text) if self._english else text


def _shared_ending(a: str, b: str) -> int:
    return len(os.path.commonprefix([a[::-1], b[::-1]]))
