"""Does a word get the same vector in an old and a modern spelling?

VERSES is a TSV file with Luther's Bible of 1545 as printed and respelled, in the columns de_1545
and de_1545_respelled. Its column id is like Gen.8.16, and a tenth of the chapters is read.
Usage: spelling.py VERSES ADAPTER...
"""

import csv
import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.evaluation.bootstrap import RESAMPLES, interval
from sensedrift.marked import Marked
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.hardware import best_precision, choose_device
from sensedrift.models.sense_encoder import load
from sensedrift.models.vectors import unit
from sensedrift.senses.comparing import with_masked

WORDS, USES = 30, 20


def twins(table: Path) -> dict[str, list[tuple[Marked, Marked]]]:
    """Random capitalised words, which in German are nouns, with uses from different texts."""
    verses = pd.read_csv(table, sep="\t", quoting=csv.QUOTE_NONE, na_filter=False)
    read = [zlib.crc32(id.rpartition(".")[0].encode()) % 10 == 0 for id in verses["id"]]
    found = defaultdict[str, dict[str, tuple[Marked, Marked]]](dict)
    for modern, old in verses[read][["de_1545_respelled", "de_1545"]].to_numpy():
        these, those = (list(re.finditer(r"\w+", text)) for text in (modern, old))
        for here, there in zip(these, those, strict=True) if len(these) == len(those) else ():
            use = Marked(modern, *here.span())
            if use.word.istitle() and use.left.strip()[-1:].isalpha():
                found[use.word][modern] = use, Marked(old, *there.span())
    common = sorted(word for word, uses in found.items() if len(uses) >= USES)
    drawn = np.random.default_rng(0).permutation(common)[:WORDS]
    return {word: list(found[word].values())[:USES] for word in drawn}


def main(table: str, *adapters: str) -> None:
    words, precision = twins(Path(table)), best_precision(choose_device("auto"))
    for adapter in map(Path, adapters):
        base = read_card(adapter).base
        encoder, _ = load(fetch(base.checkpoint, base.revision), adapter, precision=precision)
        shares, cosines = [], []
        for word, pairs in words.items():  # In the view `toklem`, both have the modern word.
            texts = [Marked.join(use.left, word, use.right) for pair in pairs for use in pair]
            own, masked = encoder.embed(texts)
            views = [unit(own), unit(with_masked(own, masked))]
            nearest = np.array([(view[1::2] @ view[::2].T).argmax(axis=1) for view in views])
            shares.append((nearest == np.arange(USES)).mean(axis=1))
            cosines.append((views[0][1::2] * views[0][::2]).sum(axis=1).mean())
        print(f"{adapter.stem}, {len(words)} words: twins' cosine {np.mean(cosines):.2f}")
        for name, values in zip(("own", "compared"), np.transpose(shares), strict=True):
            draws = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
            low, high = interval(draws).values()
            print(
                f"  {name} vector nearest to its twin: {values.mean():.0%} [{low:.0%}, {high:.0%}]"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
