"""Write the tables, texts and word lists that the recipes name, into the current folder.

    python gather.py DATA

README.md lists what DATA holds.
"""

import csv
import gzip
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import pandas as pd
import yaml

from sensedrift.cli.configs import PRESETS
from sensedrift.models.training import glossed
from sensedrift.models.training.lessons import SPELLINGS, word_spans
from sensedrift.spelling import strip_pos
from sensedrift.text.files.nltk_data import corpus_files, open_corpus
from sensedrift.text.language.letters import plain
from sensedrift.text.language.text import Language, has_dictionary

WIKIPEDIA = ["ar", "de", "fi", "ja", "ru", "tr", "zh"]
VERSES = ["es_1909", "fi_1776", "ru_synodal", "sv_1703"]
PARLIAMENT = ["da", "de", "es", "fr", "it", "nl", "pt", "sv"]
GLOSSED = ["elexis-wsd", "omw-examples", "finnish-propbank", "wic-tsv-de"]
CONTEXT = 100  # characters on each side of a word in a dictionary's quotation


def table(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, dtype="str", na_filter=False)


def write(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def unlabelled(data: Path) -> Iterator[tuple[str, Iterable[str]]]:
    """Each text's name, which ends in its language, and its lines."""
    for code in WIKIPEDIA:
        texts = table(data / "am2ico" / f"{code}.tsv.xz")["context1"]
        yield f"wikipedia_{code}", (" ".join(re.sub("</?word>", "", t).split()) for t in texts)
    for code in PARLIAMENT:
        files = (file for file in corpus_files("europarl_raw") if file.suffix == f".{code}")
        yield f"parliament_{code}", "\n".join(f.read_text("utf-8") for f in files).splitlines()
    novels = sorted(data.glob("eltec_deu/texts/*.gz"))
    half = len(novels) // 2
    for age, part in ("early", novels[:half]), ("late", novels[half:]):
        text = "\n".join(gzip.decompress(file.read_bytes()).decode() for file in part)
        yield f"{age}_novels_de", re.split(r"\n|(?<=[.!?]) (?=[A-ZÄÖÜ])", text)
    bible = table(data / "sense_training" / "bible.tsv.xz")
    for version in VERSES:
        yield f"verses_{version[:2]}", bible[version]


def write_texts(data: Path) -> None:
    for name, lines in unlabelled(data):
        write(f"{name}.txt", filter(lacks_benchmark_words(name[-2:]), lines))


def write_spellings(data: Path) -> None:
    """The chapters that `benchmarks/spelling.py` reads are left out."""
    bible = table(data / "sense_training" / "bible.tsv.xz")
    bible = bible[[zlib.crc32(id.rpartition(".")[0].encode()) % 10 > 0 for id in bible["id"]]]
    histnorm = table(data / "sense_training" / "histnorm-de.tsv.xz")
    herbals = histnorm[histnorm["id"].str.startswith("ridges")]
    for name, rows in [
        ("luther", bible[["de_1545_respelled", "de_1545"]]),
        ("herbals", herbals[["de_normalised", "de_old"]]),
    ]:
        pairs = rows.set_axis(SPELLINGS, axis="columns")
        words = pairs.map(lambda text: len(word_spans(plain(text))))
        pairs = pairs[words["modern"] == words["old"]]
        pairs[pairs["modern"].map(lacks_benchmark_words("de"))].to_parquet(f"{name}.parquet")


def lacks_benchmark_words(code: str) -> Callable[[str], bool]:
    """A test of lines in that language. The list must have been written."""
    entries = Path("benchmark_words.txt").read_text("utf-8").lower().splitlines()
    words = {entry[3:] for entry in entries if entry[:2] == code}
    language = Language(code, has_dictionary(code))

    @cache
    def is_listed(form: str) -> bool:
        return not words.isdisjoint({form.lower(), language.token(form).lemma.lower()})

    if code == "zh":
        return lambda line: not any(word in line for word in words)
    return lambda line: not (words and any(map(is_listed, re.findall(r"\w+", line))))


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
    russian = pd.DataFrame(russian_uses(data), columns=glossed.COLUMNS)
    tables["russian"] = russian.apply(shortened, axis="columns")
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
    """The English golds' words, and all that the benchmark scores, each in its own language."""
    words = [folder.name for folder in (data / "dwug_en" / "data").iterdir()]
    words += (data / "semeval2020_eng_sample" / "targets.txt").read_text("utf-8").split()
    words += table(data / "compounds" / "astitch_uses_en.tsv")["compound"].tolist()
    write("evaluation_words.txt", sorted({strip_pos(word) for word in words}))
    others = set()
    for own in yaml.safe_load(PRESETS["benchmark"].read_text("utf-8"))["sets"].values():
        words = [*own.get("steady", []), *own.get("changed", []), *own.get("donors", {})]
        words += [donor for donors in own.get("donors", {}).values() for donor in donors]
        if own["data"]["format"] == "wug":
            folders = (data / own["data"]["path"] / "data").iterdir()
            words += [strip_pos(folder.name) for folder in folders]
        if own["data"]["format"] == "uses":
            words += table(data / own["data"]["path"])["word"].tolist()
        others |= {f"{own['language']}:{word}" for word in words}
    write("benchmark_words.txt", sorted(others))


if __name__ == "__main__":
    for step in write_evaluation_words, write_glossed, write_texts, write_spellings:
        step(Path(sys.argv[1]))
