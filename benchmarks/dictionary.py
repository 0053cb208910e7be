"""How many uses get the right one of a dictionary's senses, from its examples or its definitions?

The dictionary is WordNet, and the uses are SemCor's, of words that the model was not trained on.
"""

from collections import defaultdict

import numpy as np
from definitions import MOST, POS

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.sources import Target
from sensedrift.models import sense_encoder
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.training.labels import divide
from sensedrift.models.training.semcor import semcor_uses
from sensedrift.senses.clusterings.average import senses
from sensedrift.senses.corrections.examples import as_use
from sensedrift.senses.corrections.labels import WRITTEN, Act, Label
from sensedrift.senses.corrections.replaying import Replay
from sensedrift.study.planning.sense_models import shipped_adapter
from sensedrift.text.files.nltk_data import corpus_files, open_corpus
from sensedrift.text.language.text import Language

WORDS, FEWEST = 50, 20  # uses of a word


def main() -> None:
    wordnet, semcor = (open_corpus(n, corpus_files(n)[0]) for n in ("wordnet", "semcor"))
    base = read_card(adapter := shipped_adapter("m", SenseTuned(), "en")).base
    encoder, cut = sense_encoder.load(fetch(base.checkpoint, base.revision), adapter)
    english, words, right, sizes = (
        Language("en"),
        defaultdict(list),
        defaultdict(list),
        defaultdict(list),
    )
    for use in divide(list(semcor_uses(semcor, wordnet)), [], [])[1]:
        words[use.lemma, POS[use.coarse.split(".")[0]]].append(use)
    thinned = (own[:: len(own) // MOST + 1] for own in words.values())
    for uses in [u for u in thinned if len(u) >= FEWEST and len({x.sense for x in u}) > 1][:WORDS]:
        synsets, target = list(map(wordnet.synset, uses[0].rivals)), Target(name=uses[0].lemma)
        truth = np.array([uses[0].rivals.index(use.sense) for use in uses])
        sample = encoder.embed([use.marked for use in uses])
        clusters = senses(sample[0], cut=cut, masked=sample[1])
        for kind in WRITTEN:
            labels = [
                Label(kind, str(number), text, table="t")
                for number, own in enumerate(synsets)
                for text in (own.examples()[:2] if kind == Act.EXAMPLE else [own.definition()])
            ]
            entries = {one: use.token for one in labels if (use := as_use(one, target, english))}
            if entries:
                read = encoder.embed(list(entries.values()))
                own, masked = map(np.vstack, zip(sample, read, strict=True))
                ids = [*map(str, range(len(uses))), *(label.id for label in entries)]
                found, header = Replay(list(entries), ids, (own, masked), clusters, cut).outcome("")
                numbers = {int(label.sense) for label in entries}
                named = np.array([int(name or -1) for name in header.own.names])[found]
                right[kind] += (named == truth)[np.isin(truth, list(numbers))].tolist()
                sizes[kind].append(len(numbers))
    for kind, own in right.items():
        print(
            f"by {kind}: {np.mean(own):.0%} of {len(own)} uses are right, among "
            f"{np.mean(sizes[kind]):.1f} senses a word"
        )


if __name__ == "__main__":
    main()
