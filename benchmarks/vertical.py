"""The reader of vertical files against a plain loop over their lines."""

import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import processor, timed
from synthetic_ukwac import FILE_TOKENS, generate

from sensedrift.config.sources import Reference
from sensedrift.text.formats.reading import read_corpus
from sensedrift.text.language.text import Language


def line_loop(path: Path) -> Iterator[list[tuple[str, str, str]]]:
    sentence = []
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="latin-1") as file:
        for line in file:
            if "\t" in line:
                form, tag, lemma = line.rstrip("\n").split("\t")
                sentence.append((form, lemma, tag))
            elif sentence:
                yield sentence
                sentence = []


def compare(path: Path) -> None:
    source, language = Reference(format="ukwac", path=path), Language("en")
    parts, ours = timed(lambda: list(read_corpus(source, [path], language)), repeats=3)
    # The loop keeps nothing, so it pays for no garbage collection.
    _, baseline = timed(lambda: sum(map(len, line_loop(path))), repeats=3)
    expected = list(line_loop(path))
    print(
        f"{path.name}: loop {baseline:.2f} s, sensedrift {ours:.2f} s "
        f"({FILE_TOKENS / ours / 1e6:.1f} million tokens a second): "
        f"{baseline / ours:.1f} times as fast"
    )
    for index, column in enumerate(["form", "lemma"]):
        found = [
            word for part in parts for word in part.types[column].take(part.tokens).to_pylist()
        ]
        if found != [token[index] for sentence in expected for token in sentence]:
            raise SystemExit(f"The {column}s differ.")
    if [n for part in parts for n in part.rows["length"].to_pylist()] != list(map(len, expected)):
        raise SystemExit("The sentences differ.")


def main() -> None:
    print(f"{processor()}; {FILE_TOKENS:,} tokens")
    with tempfile.TemporaryDirectory() as name:
        generate(Path(name), FILE_TOKENS)
        packed, plain = Path(name, "UKWAC-1.xml.gz"), Path(name, "UKWAC-1.xml")
        plain.write_bytes(gzip.decompress(packed.read_bytes()))
        compare(plain)
        compare(packed)
    print("forms, lemmas and sentences are identical")


if __name__ == "__main__":
    main()
