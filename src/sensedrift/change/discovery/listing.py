"""List the corpus's frequent words, and draw the uses that the model is to read."""

from pathlib import Path

import pandas as pd

from sensedrift.change.discovery.stored import LOTS, WORDS, write_blocks
from sensedrift.errors import InputError
from sensedrift.store.frames import write_frame
from sensedrift.store.settings import Settings
from sensedrift.text.dates import Periods


class Listing(Settings):
    periods: Periods
    language: str
    min_uses: int
    keep: list[str]
    most_read: int  # words
    seed: int
    grouped: bool


def write_sample(folder: Path, given: Listing, parts: list[Path]) -> None:
    """Write a `VocabularySample`. Of too many words, those whose contexts shift most are read."""
    from sensedrift.change.discovery.candidates import candidates, lemma_evidence
    from sensedrift.change.discovery.context_shift import context_shifts
    from sensedrift.change.discovery.contexts import count_contexts
    from sensedrift.change.discovery.sampling import draw, with_text

    periods, seed = given.periods, given.seed
    lemmas = lemma_evidence(parts, periods)
    spellings = candidates(lemmas, given.language, min_uses=given.min_uses, keep=given.keep)
    if len(spellings) < 2:
        raise InputError(
            f"discovery: fewer than two words have {given.min_uses} uses in each of two periods. "
            "Lower discovery.min_uses, or make the periods longer."
        )
    words = pd.DataFrame({"word": spellings, "uses": lemmas["uses"][spellings.index]})
    if len(words) > given.most_read:
        contexts = count_contexts(parts, periods, lemmas, words.index, seed=seed)
        how = given.model_dump(include={"min_uses", "seed", "grouped"})
        words["context_shift"] = context_shifts(contexts, **how)
        words = words.sort_values("context_shift", ascending=False, kind="stable")
    write_frame(words, folder / WORDS)

    lots = pd.DataFrame(columns=["word", "period", "read", "lot"])
    if len(read := words["word"].head(given.most_read)):
        drawn = draw(parts, periods, read, keep_names="names" in given.keep, seed=seed)
        write_blocks(with_text(parts, periods, drawn, read), folder)
        named = drawn.assign(
            word=read.to_numpy()[drawn["word"]], period=pd.Index(list(periods))[drawn["period"]]
        )
        lots = named.groupby(["word", "period"], as_index=False)["lot"].agg(read="size", lot="max")
    write_frame(lots, folder / LOTS)
