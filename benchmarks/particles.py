"""How well raw German verbs get their separated particles, against a treebank's links.

Usage: particles.py FILE... in CoNLL or CoNLL-U, with the links `prt` or `compound:prt`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from sensedrift.text.language.text import Language


def sentences(files: list[Path]) -> Iterator[list[list[str]]]:
    for block in (block for file in files for block in file.read_text().split("\n\n")):
        rows = [line.split("\t") for line in block.splitlines()]
        yield [cells for cells in rows if cells[0].isdecimal()]


def main(files: list[Path]) -> None:
    german, linked, joined, right = Language("de"), 0, 0, 0
    for rows in sentences(files):
        gold = {int(row[6]) - 1: row[1].lower() for row in rows if row[7].endswith("prt")}
        plain = [german.token(row[1]) for row in rows]
        ours = german.with_particles(list(plain))
        changed = [at for at, token in enumerate(ours) if token != plain[at]]
        right += sum(at in gold and ours[at].lemma.startswith(gold[at]) for at in changed)
        linked, joined = linked + len(gold), joined + len(changed)
    print(f"{linked:,} links: precision {right / joined:.1%}, recall {right / linked:.1%}")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
