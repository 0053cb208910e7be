"""List every occurrence of a word, in blocks that a model reads as it reads a sample."""

from itertools import chain
from typing import Self

from sensedrift.store.folders import Files, Name, Role, placed
from sensedrift.store.keys import key_of
from sensedrift.store.settings import Settings
from sensedrift.store.store import Entry, Store
from sensedrift.study.looping import in_one_pass
from sensedrift.study.planning.given import Searched
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.uses import whole_data
from sensedrift.study.word import Word
from sensedrift.text.sentences import Corpus
from sensedrift.uses.concordance import Parts, text_sizes
from sensedrift.uses.occurrences import LISTS, Blocks, BlocksHeader, in_blocks
from sensedrift.uses.planting import DONOR
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

_AT_ONCE = 100  # words, each of which holds up to a block in memory


class Listing(Settings):
    searched: Searched
    only: list[str]  # if not all words are counted

    @classmethod
    def of(cls, plan: Plan, number: str) -> Self:
        assert plan.config.occurrences
        return cls(searched=plan.searched(number), only=plan.config.occurrences.targets)


def list_occurrences(store: Store, words: list[Word], given: Listing, corpus: Corpus) -> Files:
    counted = [word for word in words if not given.only or word.name.target in given.only]
    return _listed(store, counted, given.searched, corpus)


@in_one_pass
def _listed(store: Store, words: list[Word], given: Searched, corpus: Corpus) -> Files:
    """A planted word has its host's, and those that were planted into its sample."""
    data = corpus, given.ready_made, given.periods, given.language
    planted = {word.name: word.sample for word in words if word.name.role == Role.PLANTED}
    keys = {w.name: key_of(data, given.target(w.name.target), planted.get(w.name)) for w in words}

    def block(name: Name, number: int) -> Entry[Uses]:
        return store.entry(Uses, name.piece(number), _listed, keys[name])

    lists = {name: store.entry(Blocks, name, _listed, key) for name, key in keys.items()}
    blocks = {
        name: [block(name, number) for number in range(entry.file.header.blocks)]
        for name, entry in lists.items()
        if entry.path
    }
    lacking = [name for name in keys if name not in blocks or not all(b.path for b in blocks[name])]
    sizes = text_sizes(Parts([part], given.periods) for part in corpus.parts if lacking)
    for names in (lacking[first : first + _AT_ONCE] for first in range(0, len(lacking), _AT_ONCE)):
        every = whole_data(store, given, corpus).every([given.target(n.target) for n in names])
        donated = (
            (number, use)
            for number, name in enumerate(names)
            for use in (planted[name].read() if name in planted else [])
            if use.gold_sense == DONOR
        )
        blocks |= {name: [] for name in names}
        for number, uses in in_blocks(chain(every, donated)):
            filled = blocks[names[number]]
            filled.append(block(names[number], len(filled)))
            filled[-1].fill(uses_table(uses), UsesHeader())
            store.report(f"{store.built:,} blocks")
        for name in names:
            lists[name].fill(sizes, BlocksHeader(blocks=len(blocks[name])))
    pieces = placed(entry.file for entries in blocks.values() for entry in entries)
    return pieces | placed((entry.file for entry in lists.values()), LISTS)
