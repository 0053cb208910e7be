"""How often is a definition that is shown right, for words that were not trained on?

SemCor's held-out words with several senses are clustered as in a study. A sense's definition is
right if no other is more common among its uses' labels.
Usage: definitions.py [base | small]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.marked import Marked
from sensedrift.models import sense_encoder
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.training.labels import divide
from sensedrift.models.training.semcor import semcor_uses
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import unit
from sensedrift.senses.clusterings.average import senses
from sensedrift.senses.definitions import Dictionary, likeliest
from sensedrift.study.planning.sense_models import shipped_adapter
from sensedrift.text.files.nltk_data import corpus_files, open_corpus

FEWEST, MOST = 8, 40  # uses of a word
POS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}


def held_out_senses(model: SenseTuned) -> Iterator[tuple[str | None, Counter[str]]]:
    """Each one's guessed definition, and those that its uses are labelled with."""
    wordnet, semcor = (open_corpus(n, corpus_files(n)[0]) for n in ("wordnet", "semcor"))
    card = read_card(adapter := shipped_adapter("m", model, "en"))
    encoder, cut = sense_encoder.load(fetch(card.base.checkpoint, card.base.revision), adapter)
    definer = Encoder(fetch(card.definer.checkpoint, card.definer.revision))
    dictionary, words = Dictionary(wordnet, definer, card.centre), defaultdict(list)
    for use in divide(list(semcor_uses(semcor, wordnet)), [], [])[1]:
        if len(use.rivals) > 1:
            words[use.lemma, POS[use.coarse.split(".")[0]]].append(use)
    for (lemma, pos), uses in words.items():
        if len(uses := uses[:: len(uses) // MOST + 1]) >= FEWEST:
            texts = [use.marked for use in uses]
            if model.default_view("en") == "toklem":
                texts = [
                    Marked(t.left + lemma + t.right, t.start, t.start + len(lemma)) for t in texts
                ]
            own, masked = encoder.embed(texts)
            labels = senses(own, cut=cut, masked=masked)
            definitions, goals = dictionary.entry(lemma, pos)
            truths = pd.Series([wordnet.synset(use.sense).definition() for use in uses])
            for rows in (labels == sense for sense in set(labels)):
                yield (
                    likeliest(definitions, goals @ unit(own[rows]).mean(axis=0)),
                    Counter(truths[rows]),
                )


def main(size: str = "base") -> None:
    found = list(held_out_senses(SenseTuned(size=size)))
    shown = [(truths[guess], truths) for guess, truths in found if guess]
    right = sum(count == max(truths.values()) for count, truths in shown)
    uses = sum(count for count, _ in shown) / sum(truths.total() for _, truths in shown)
    print(f"{len(shown)} of {len(found)} senses get a definition, and {right} of those are right.")
    print(f"{uses:.0%} of their uses are labelled with it.")


if __name__ == "__main__":
    main(*sys.argv[1:])
