"""A target's uses beyond its sample: all of them, or those that the user names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.config.sources import Target
from sensedrift.store.folders import File, Header
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.text.sentences import Sentences, documents_in
from sensedrift.uses.finding import finder, use_at
from sensedrift.uses.tables import Uses, uses_from

BLOCK = 2000  # uses
LISTS = "lists"  # the subfolder that has a file for each target, beside the pieces

_ID = re.compile(r"(?s)(.*)#(\d{1,18})")


class BlocksHeader(Header):
    blocks: int


class Blocks(File[BlocksHeader]):
    """The number of pieces that hold a target's occurrences. The rows are the text's sizes."""

    header_type = BlocksHeader


def every_use(
    parts: list[Path],
    targets: list[Target],
    language: Language,
    only: list[list[str]] | None = None,
) -> Iterator[tuple[int, Use]]:
    """Yield each use with its target's number, part by part. `only` has each one's wanted ids."""
    find = finder([(target, None) for target in targets], language)
    wanted = list(map(places_of, only or []))
    if only:
        documents = {use.rpartition("#")[0] for ids in only for use in ids}
        parts = [path for path in parts if not documents.isdisjoint(documents_in(path))]
    for path in parts if targets else ():
        for number, (starts, lengths) in enumerate(find(part := Sentences.load(path))):
            if wanted:
                kept = np.isin(np.add(*part.places(starts)), wanted[number])
                starts, lengths = starts[kept], lengths[kept]
            for start, length in zip(starts.tolist(), lengths.tolist(), strict=True):
                yield number, use_at(part, start, length, targets[number].lemma)


def in_blocks(uses: Iterable[tuple[int, Use]]) -> Iterator[tuple[int, list[Use]]]:
    """Gather each target's uses, which come mixed, into blocks. Both have the target's number."""
    held = defaultdict[int, list[Use]](list)
    for number, use in uses:
        held[number].append(use)
        if len(held[number]) == BLOCK:
            yield number, held.pop(number)
    yield from held.items()


def uses_at(blocks: list[Uses], rows: list[int]) -> list[Use]:
    """Fetch some occurrences by their rows. Only their blocks are read."""
    tables = {number: blocks[number].table() for number in {row // BLOCK for row in rows}}
    return [uses_from(tables[row // BLOCK].slice(row % BLOCK, 1))[0] for row in rows]


def places_of(ids: list[str]) -> np.ndarray:
    """Turn use ids into the sums of the hashes and offsets that `Sentences.places` gives."""
    places = [match.groups() for match in map(_ID.fullmatch, ids) if match]
    documents = pd.util.hash_array(np.array([document for document, _ in places], object))
    return np.asarray(documents + np.array([int(offset) for _, offset in places], np.uint64))
