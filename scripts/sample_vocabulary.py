"""List the corpus's frequent words, and draw the uses that the model is to read."""

from pathlib import Path

from sensedrift.change.discovery.listing import Listing, write_sample
from sensedrift.store.folders import Folder
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.text.sentences import Corpus

TITLE = "Listing the vocabulary"


def settings(plan: Plan) -> Listing:
    config = plan.config
    assert config.discovery
    most_read = config.discovery.most_words if plan.reader else 0
    keys = config.discovery.model_dump(include={"min_uses", "keep"})
    return Listing.pick(
        config, periods=plan.periods, most_read=most_read, grouped=bool(config.groups), **keys
    )


def main(store: Store, given: Listing, corpus: Corpus) -> Folder:
    return store.folder(build, given, corpus)


def build(folder: Path, given: Listing, corpus: Corpus) -> None:
    write_sample(folder, given, corpus.parts)
