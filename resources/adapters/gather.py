"""Write the tables, texts and word lists that the recipes name, into the current folder.

    python gather.py DATA

README.md lists what DATA holds.
"""

import csv
import gzip
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import yaml

from sensedrift.cli.configs import PRESETS
from sensedrift.models.training import glossed
from sensedrift.spelling import strip_pos
from sensedrift.text.files.nltk_data import corpus_files, open_corpus

WIKIPEDIA = ["ar", "de", "fi", "ja", "ru", "tr", "zh"]
PARLIAMENT = ["da", "es", "fr", "it", "nl", "pt", "sv"]
GLOSSED = ["elexis-wsd", "omw-examples", "littre", "finnish-propbank", "wic-tsv-de"]
CONTEXT = 100  # characters on each side of a word in a dictionary's quotation


def table(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, dtype="str", na_filter=False)


def write(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_texts(data: Path) -> None:
    """Unlabelled text. AM2iCo's second context is the English one."""
    for code, file, side in [*((code, code, 1) for code in WIKIPEDIA), ("en", "de", 2)]:
        texts = table(data / "am2ico" / f"{file}.tsv.xz")[f"context{side}"]
        lines = (" ".join(re.sub("</?word>", "", text).split()) for text in texts)
        write(f"wikipedia_{code}.txt", lines)
    for code in PARLIAMENT:
        files = (file for file in corpus_files("europarl_raw") if file.suffix == f".{code}")
        write(f"parliament_{code}.txt", (file.read_text("utf-8") for file in files))
    novels = sorted(data.glob("eltec_deu/texts/*.gz"))
    write("novels_de.txt", (gzip.decompress(file.read_bytes()).decode() for file in novels))


def write_glossed(data: Path) -> None:
    """Uses with glosses. Other wordnets' senses get the English definitions."""
    tables = {name: table(data / "sense_training" / f"{name}.tsv.xz") for name in GLOSSED}
    wordnet = open_corpus("wordnet", corpus_files("wordnet")[0])
    definitions = {
        f"{synset.offset():08}-{synset.pos().replace('s', 'a')}": synset.definition()
        for synset in wordnet.all_synsets()
    }
    omw = tables["omw-examples"]
    omw["gloss"] = omw["sense"].map(definitions).fillna(omw["gloss"])
    tables["russian"] = pd.DataFrame(russian_uses(data), columns=glossed.COLUMNS)
    for name in "littre", "russian":
        uses = tables[name].astype({"start": int, "end": int})
        tables[name] = uses.apply(shortened, axis="columns")
    for name, uses in tables.items():
        uses = uses[(uses["gloss"].str.strip() != "") & (uses["language"] != "en")]
        uses[glossed.COLUMNS].to_parquet(f"{name}.parquet")


def russian_uses(data: Path) -> Iterator[tuple[str, str, str, str, int, int]]:
    """AXOLOTL's Russian quotations have no spans, so a word is found by its stem."""
    for file in sorted(data.glob("axolotl/*.ru.tsv.xz")):
        for word, gloss, text in table(file)[["word", "gloss", "example"]].to_numpy():
            stem, modern = word[: max(3, len(word) - 2)], text.replace("ѣ", "е").replace("і", "и")
            if len(text) > 20 and (found := re.search(rf"(?i)\b{re.escape(stem)}\w*", modern)):
                yield "ru", word, gloss, text, *found.span()


def shortened(use: pd.Series) -> pd.Series:
    text, start, end = use[["text", "start", "end"]]
    first = text.rfind(" ", 0, max(0, start - CONTEXT)) + 1
    last = f"{text} ".find(" ", min(len(text), end + CONTEXT))
    return pd.Series({**use, "text": text[first:last], "start": start - first, "end": end - first})


def write_evaluation_words(data: Path) -> None:
    """The English golds' words, and for other languages all words that the benchmark scores."""
    words = [folder.name for folder in (data / "dwug_en" / "data").iterdir()]
    words += (data / "semeval2020_eng_sample" / "targets.txt").read_text("utf-8").split()
    words += table(data / "compounds" / "astitch_uses_en.tsv")["compound"].tolist()
    write("evaluation_words.txt", sorted({strip_pos(word) for word in words}))
    others = set()
    for own in yaml.safe_load(PRESETS["benchmark"].read_text("utf-8"))["sets"].values():
        words = [*own.get("steady", []), *own.get("changed", []), *own.get("donors", {})]
        words += [donor for donors in own.get("donors", {}).values() for donor in donors]
        if own["data"]["format"] == "wug":
            words += [folder.name for folder in (data / own["data"]["path"] / "data").iterdir()]
        if own["data"]["format"] == "uses":
            words += table(data / own["data"]["path"])["word"].tolist()
        others |= {f"{own['language']}:{word}" for word in words if own["language"] != "en"}
    write("other_evaluation_words.txt", sorted(others))


if __name__ == "__main__":
    for step in write_glossed, write_texts, write_evaluation_words:
        step(Path(sys.argv[1]))
