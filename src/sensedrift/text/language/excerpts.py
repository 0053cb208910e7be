"""A few short passages from all over a text, whatever the order of its documents."""

from zlib import crc32

KEPT, _LENGTH = 40, 250  # passages, and the characters of each
_SPARE = 10  # times as many are gathered before the others are dropped


def gather(passages: list[str], text: str) -> None:
    """Add the text's passages. Those with the lowest checksums stay."""
    for start in range(0, len(text), _LENGTH):
        passages.append(text[start : start + _LENGTH])
        if len(passages) > _SPARE * KEPT:
            passages[:] = chosen(passages)


def chosen(passages: list[str]) -> list[str]:
    filled = set(filter(None, map(str.strip, passages)))
    return sorted(filled, key=lambda text: (crc32(text.encode(errors="replace")), text))[:KEPT]
