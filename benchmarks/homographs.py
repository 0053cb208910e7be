"""How often a form with two lemmas goes to the right one, in raw text.

The gold is COHA's tag, noun or verb, in the contexts of DWUG EN. Its lemmas have the same fault.
Usage: homographs.py DWUG_EN
"""

import csv
import sys
from pathlib import Path

import pandas as pd

from sensedrift.config.sources import Target
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin, Sentence
from sensedrift.text.sentences import collect
from sensedrift.uses.matching import Index

FORMS = {"lives": ("life", "live"), "leaves": ("leaf", "leave"), "saw": ("saw", "see")}


def main(folder: Path) -> None:
    files = sorted(folder.glob("data/*/uses.csv"))
    rows = pd.concat(pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE) for file in files)
    texts = rows[["context_tokenized", "context_pos"]].drop_duplicates().map(str.split)
    texts = texts[texts.iloc[:, 0].map(len) == texts.iloc[:, 1].map(len)]
    english = Language("en")
    (part,) = collect(Sentence(Origin(""), list(map(english.token, t))) for t in texts.iloc[:, 0])
    tokens = texts.explode(list(texts)).set_axis(["form", "gold"], axis=1).reset_index(drop=True)
    for form, lemmas in FORMS.items():
        own = tokens[tokens["form"] == form]
        own = own.assign(gold=own["gold"].str[0].map(dict(zip("nv", lemmas, strict=True)))).dropna()
        index = Index(part, lemmas, english)
        found = {lemma: set(index.find(Target(name=lemma), [(lemma,)])[0]) for lemma in lemmas}
        now = [{lemma for lemma in lemmas if at in found[lemma]} for at in own.index]
        plain = [{form, english.token(form).lemma} & set(lemmas)] * len(own)
        print(f"{form}: {own['gold'].value_counts().to_dict()}")
        for name, chosen in ("by the dictionary", plain), ("by the context", now):
            pairs = list(zip(own["gold"], chosen, strict=True))
            right = sum(gold in under for gold, under in pairs) / len(own)
            alone = sum({gold} == under for gold, under in pairs) / len(own)
            print(f"  {name}: {right:.0%} under the right lemma, {alone:.0%} under it alone")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
