"""Lines for the terminal, in which a corpus's text cannot act as a control sequence."""

import re
from collections.abc import Iterator, Sequence

import typer

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def without_controls(text: str) -> str:
    """Replace control characters with spaces. XML forbids them too."""
    return _CONTROL.sub(" ", text)


def say(text: str) -> None:
    """Print progress, a warning or an error to stderr."""
    typer.echo(without_controls(text), err=True)


def answer(text: str) -> None:
    """Print what a command was asked for to stdout."""
    typer.echo(without_controls(text))


def columns(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Lay out a table whose first row is the header. Numbers stand to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = [">" if re.fullmatch(r"[\d,.]+", cell) else "<" for cell in cells[-1]]
    for row in cells:
        padded = (f"{c:{side}{width}}" for c, side, width in zip(row, sides, widths, strict=True))
        yield f"  {'  '.join(padded)}".rstrip()
