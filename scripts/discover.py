"""Make targets of the words at the top of the vocabulary's ranking, and write discovery.tsv."""

from sensedrift.change.discovery.choosing import choose
from sensedrift.change.discovery.stored import WORDS, VocabularySample
from sensedrift.store.folders import Folder, Output
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan

TITLE = "Choosing the targets"

_SHOWN = 20


class Given(Settings):
    count: int
    listed: list[str]
    picked: list[str]


def settings(plan: Plan) -> Given:
    discovery = plan.config.discovery
    assert discovery and discovery.count is not None
    listed = [target.name for target in plan.targets]
    return Given(count=discovery.count, listed=listed, picked=discovery.words)


def main(store: Store, given: Given, out: Output, ranked: Folder, sample: VocabularySample) -> None:
    choice, table = choose(
        read_frame(ranked / WORDS), sample.lots(), given.listed, given.count, given.picked
    )
    choice.write(out)
    write_tsv([table], out.published("discovery.tsv"))
    known = set(table["word"])
    if lacking := [word for word in given.picked if word not in known]:
        store.tell(f"Warning: discovery did not rank {', '.join(lacking)}. List it as a target.")
    scored = table["word"][table["shift"].notna()]
    some = f"{len(scored):,} of " * (len(scored) < len(table))
    store.tell(
        f"{some}{len(table):,} words are ranked for discovery.tsv. The likeliest to have changed "
        f"are {', '.join(scored[:_SHOWN])}."
    )
