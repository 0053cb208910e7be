"""Pseudowords: two words made into one, whose senses are therefore known (Schütze 1998)."""

from collections.abc import Iterator
from pathlib import Path

from sensedrift.config.sources import Target
from sensedrift.text.dates import Periods
from sensedrift.text.gold.records import Pair
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.uses.planting import Disguise
from sensedrift.uses.sampling import shuffled
from sensedrift.uses.search import find_uses


def pseudoword_uses(
    pairs: list[Pair],
    parts: list[Path],
    periods: Periods,
    language: Language,
    *,
    min_uses: int,
    max_uses: int,
    seed: int,
) -> Iterator[tuple[Pair, list[Use], str | None]]:
    """Each pair's uses, whose gold sense is their true word; or no uses, and why."""
    targets = [
        Target.model_validate(
            {"name": f"{word} in {pair.name}", "forms": [word], "pos": pair.pos or None}
        )
        for pair in pairs
        for word in pair[:2]
    ]
    samples = find_uses(parts, targets, periods, language, per_period=max_uses, seed=seed)
    for pair in pairs:
        words = {word: shuffled(next(samples)[1].uses, seed, word)[:max_uses] for word in pair[:2]}
        rare = [f"{word} has {len(uses)}" for word, uses in words.items() if len(uses) < min_uses]
        if rare:
            yield pair, [], f"too few uses: {' and '.join(rare)}; {min_uses} are needed"
            continue
        disguise = Disguise(words[pair.first], words[pair.second], language)
        merged = [
            disguise(use, mark=word == pair.second)._replace(gold_sense=word)
            for word, uses in words.items()
            for use in uses
        ]
        yield pair, merged, None
