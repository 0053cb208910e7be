"""Write every occurrence of a shard's words, in blocks."""

from collections import Counter
from itertools import chain

import pyarrow as pa

from sensedrift.store.folders import Name, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Searched
from sensedrift.study.planning.plan import Plan
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.text.sentences import Corpus
from sensedrift.uses.occurrences import BLOCK, LISTS, BlocksHeader, tokens_by_year
from sensedrift.uses.planting import DONOR
from sensedrift.uses.suppliers import whole_data
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Finding every occurrence"

_AT_ONCE = 100  # words, each of which holds up to a block in memory


class Given(Settings):
    words: Searched


def settings(plan: Plan, number: str) -> Given:
    return Given(words=plan.words_of(number))


def main(job: Job, given: Given, out: Out[Uses], uses: Shard[Uses], corpus: Corpus) -> None:
    """A planted word has its host's, and those that were planted into its sample."""
    words, text, blocks = given.words, given.words.ready_made, Counter[Name]()
    language, everyone = Language(*words.language), [file.name for file in uses]
    supplier = whole_data(
        corpus, (text.source, text.paths) if text else None, words.periods, language
    )

    def write(name: Name, block: list[Use]) -> None:
        out[name.piece(blocks[name])].write(uses_table(block), UsesHeader())
        blocks[name] += 1
        block.clear()
        job.report(f"{blocks.total():,} blocks")

    for first in range(0, len(everyone), _AT_ONCE):
        names = everyone[first : first + _AT_ONCE]
        planted = (
            (number, use)
            for number, name in enumerate(names)
            for use in (uses[name].read() if name.role == "planted" else [])
            if use.gold_sense == DONOR
        )
        held: list[list[Use]] = [[] for _ in names]
        for number, use in chain(supplier.every([words.target(n.target) for n in names]), planted):
            held[number].append(use)
            if len(held[number]) == BLOCK:
                write(names[number], held[number])
        for name, block in zip(names, held, strict=True):
            if block:
                write(name, block)
    tokens = tokens_by_year(corpus.parts)
    sizes = pa.table([pa.array(tokens, pa.int32()), list(tokens.values())], ["year", "tokens"])
    for name in everyone:
        out.within(LISTS)[name].write(sizes, BlocksHeader(blocks=blocks[name]))
