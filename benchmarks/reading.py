"""The time to read a folder of plain text, against another checkout's in the same run.

Usage: reading.py FOLDER LANGUAGE BASELINE_SRC
"""

import os
import subprocess
import sys
from pathlib import Path

from common import processor, timed

from sensedrift.config.sources import Source
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_corpus, survey
from sensedrift.text.language.text import Language

REPEATS = 5


def read(folder: str, code: str) -> int:
    source = Source(format="text", path=Path(folder))
    survey(source, files := source_files(source, []), Language(code))
    return sum(len(part.tokens) for part in read_corpus(source, files, Language(code)))


def main(folder: str, code: str, baseline: str) -> None:
    seconds: dict[str, list[float]] = {"baseline": [], "sensedrift": []}
    for whose in list(seconds) * REPEATS:
        variables = os.environ | ({"PYTHONPATH": baseline} if whose == "baseline" else {})
        answer = subprocess.check_output([sys.executable, __file__, folder, code], env=variables)
        tokens, taken = answer.split()
        seconds[whose].append(float(taken))
    spans = ", ".join(f"{whose} {min(s):.1f} to {max(s):.1f} s" for whose, s in seconds.items())
    print(f"{processor()}; {int(tokens):,} tokens: {spans}")


if __name__ == "__main__":
    if len(sys.argv) == 4:
        main(*sys.argv[1:])
    else:
        print(*timed(lambda: read(*sys.argv[1:])))
