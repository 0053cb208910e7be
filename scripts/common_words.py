"""List the data's commonest content words, from which senses take their names."""

from collections import Counter
from itertools import chain
from pathlib import Path

from sensedrift.change.discovery.candidates import candidates, lemma_evidence
from sensedrift.senses.collocates import content_words
from sensedrift.senses.stored import COMMON_WORDS
from sensedrift.spelling import strip_pos
from sensedrift.store.files import write_json
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Text
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.uses import ready_made_uses
from sensedrift.text.dates import Periods
from sensedrift.text.language.letters import is_letters
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.sentences import Corpus

TITLE = "Listing common words"

_MOST = 4000


class Given(Settings):
    periods: Periods
    language: str
    ready_made: Text | None


def settings(plan: Plan) -> Given:
    return Given(periods=plan.periods, language=plan.config.language, ready_made=plan.ready_made)


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, given, corpus)


def build(folder: Path, given: Given, corpus: Corpus) -> None:
    if given.ready_made:
        uses = chain.from_iterable(ready_made_uses(given.ready_made).values())
        texts = (strip_pos(use.lemma.text).split() for use in uses)
        counts = Counter(word for text in texts for word in content_words(text, given.language))
        with_capitals = given.language in CAPITALISES_NOUNS  # Elsewhere those are names.
        words = [w for w, _ in counts.most_common() if with_capitals or w == w.lower()]
    else:
        lemmas = lemma_evidence(corpus.parts, given.periods)
        words = candidates(lemmas, given.language, min_uses=1, periods=1).tolist()
    common = [word for word in words if is_letters(word, 2)][:_MOST]
    write_json({"words": sorted(common)}, folder / COMMON_WORDS)
