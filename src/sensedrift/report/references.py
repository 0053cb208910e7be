"""The works that a methods paragraph can cite."""

from pathlib import Path
from typing import NamedTuple


class Work(NamedTuple):
    authors: str  # as BibTeX has them
    title: str
    where: str
    kind: str
    volume: str = ""
    pages: str = ""


_WHERE = {"inproceedings": "booktitle", "article": "journal", "misc": "howpublished"}
_WORKS = Path(__file__).parent / "templates" / "works.tsv"  # There the jobs' digest covers it.


def references(text: str) -> list[str]:
    lines = []
    for name, work in _cited(text).items():
        where = ", ".join(filter(None, [f"{work.where} {work.volume}".strip(), work.pages]))
        lines.append(f"{name}. {work.title}. {where}.")
    return lines


def bibtex(text: str, version: str) -> str:
    """Give BibTeX entries for this release and for the works that the text cites."""
    release = Work(
        "{The sensedrift developers}", "sensedrift", f"Software, version {version}", "misc"
    )
    entries = [_entry("sensedrift", release, "")]
    for name, work in _cited(text).items():
        key = name.split()[0].lower().replace("ü", "ue") + name[-4:]
        entries.append(_entry(key, work, name[-4:]))
    return "\n".join(entries)


def _entry(key: str, work: Work, year: str) -> str:
    fields = {"author": work.authors, "title": f"{{{work.title}}}", _WHERE[work.kind]: work.where}
    fields |= {"volume": work.volume, "pages": work.pages.replace("–", "--"), "year": year}
    lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{work.kind}{{{key},\n{''.join(lines)}}}\n"


def _cited(text: str) -> dict[str, Work]:
    _header, *rows = (line.split("\t") for line in _WORKS.read_text("utf-8").splitlines())
    return {name: Work(*cells) for name, *cells in rows if name in text}
