"""Write the texts and the word list that recipes.yaml names, into the current folder.

    python gather.py DATA

DATA has the folders am2ico, eltec_deu, dwug_en, semeval2020_eng_sample and compounds.
"""

import csv
import gzip
import lzma
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from sensedrift.spelling import strip_pos
from sensedrift.text.files.nltk_data import corpus_files

WIKIPEDIA = ["ar", "de", "fi", "ja", "ru", "tr", "zh"]
PARLIAMENT = ["da", "es", "fr", "it", "nl", "pt", "sv"]


def write(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def contexts(file: Path, column: int) -> list[str]:
    """AM2iCo's text, without its labels. The second column is the English one."""
    rows = [line.split("\t") for line in lzma.decompress(file.read_bytes()).decode().split("\n")]
    texts = (re.sub("</?word>", "", row[column]) for row in rows[1:] if len(row) == 3)
    return [" ".join(text.split()) for text in texts]


def main(data: Path) -> None:
    for code in WIKIPEDIA:
        write(f"wikipedia_{code}.txt", contexts(data / "am2ico" / f"{code}.tsv.xz", 0))
    write("wikipedia_en.txt", contexts(data / "am2ico" / "de.tsv.xz", 1))
    for code in PARLIAMENT:
        files = (file for file in corpus_files("europarl_raw") if file.suffix == f".{code}")
        write(f"parliament_{code}.txt", (file.read_text("utf-8") for file in files))
    novels = sorted(data.glob("eltec_deu/texts/*.gz"))
    write("novels_de.txt", (gzip.decompress(file.read_bytes()).decode() for file in novels))

    words = [folder.name for folder in (data / "dwug_en" / "data").iterdir()]
    words += (data / "semeval2020_eng_sample" / "targets.txt").read_text("utf-8").split()
    with (data / "compounds" / "astitch_uses_en.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        words += [row["compound"] for row in rows]
    write("evaluation_words.txt", sorted({strip_pos(word) for word in words}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
