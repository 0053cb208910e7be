"""Who speaks in a debate or a play in TEI, and for which party on that day."""

from collections import ChainMap
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from sensedrift.spelling import tidy
from sensedrift.text.files.xml_trees import XML_ID
from sensedrift.text.formats.cells import Record
from sensedrift.text.formats.tei_dates import bounds

COLUMNS = ("speaker", "party", "sex", "gender", "role")

_PARTIES = ("politicalparty", "political party", "party", "parliamentarygroup")  # the best first


@dataclass(frozen=True)
class Speakers:
    """Persons and organisations, by their ids."""

    _persons: ChainMap[str, Element] = field(default_factory=ChainMap)
    _organisations: ChainMap[str, Element] = field(default_factory=ChainMap)

    def __bool__(self) -> bool:
        return bool(self._persons)

    def joined(self, *roots: Element) -> "Speakers":
        """Add those that are listed within some elements. Each play may use the same ids."""

        def listed(*tags: str) -> dict[str, Element]:
            return {element.get(XML_ID): element for root in roots for element in root.iter(*tags)}

        persons = self._persons.new_child(listed("person", "personGrp"))
        return Speakers(persons, self._organisations.new_child(listed("org")))

    def cells(self, speech: Element, day: str) -> Record:
        """The `COLUMNS` of a `u` or an `sp`."""
        who = pointed_at(speech.get("who", ""))
        cells = dict.fromkeys(COLUMNS, "") | {
            "speaker": who,
            "role": pointed_at(speech.get("ana", "")),
        }
        if (person := self._persons.get(who)) is None:
            return cells
        names = _on(day, person.xpath("persName | name")) or person.xpath("persName | name")
        sex = person.xpath("string(@sex | @gender | sex/@value | gender/@value)")
        sex = sex or tidy(person.xpath("string(sex | gender)"))
        speaker = tidy(" ".join(names[0].itertext())) if names else who
        return cells | {
            "speaker": speaker,
            "party": self._party(person, day),
            "sex": sex,
            "gender": sex,
        }

    def _party(self, person: Element, day: str) -> str:
        """A party counts before a parliamentary group, and of two the one that was joined last."""
        parties: dict[int, str] = {}
        for affiliation in sorted(_on(day, person.xpath("affiliation")), key=bounds):
            reference = affiliation.xpath("string(@ref | orgName/@ref)")
            if "candidate" in affiliation.get("role", ""):
                continue
            org = self._organisations.get(pointed_at(reference))
            element = affiliation if org is None else org
            kind = element.xpath(
                "string(@type)" if org is None else "string(@role | @type)"
            ).lower()
            name = tidy(affiliation.xpath("string()")) if org is None else _name(org)
            if name and (kind in _PARTIES or not (kind or reference * (org is None))):
                parties[_PARTIES.index(kind) if kind else len(_PARTIES)] = name
        return parties[min(parties)] if parties else ""


def pointed_at(pointers: str) -> str:
    """The id that the first of an attribute's pointers names."""
    return next(iter(pointers.split()), "").rpartition("#")[2]


def _name(org: Element) -> str:
    names = sorted(org.xpath("orgName | name"), key=lambda name: name.get("full", "yes") != "yes")
    return tidy(names[0].xpath("string()")) if names else str(org.get(XML_ID))


def _on(day: str, elements: list[Element]) -> list[Element]:
    """Those that hold on a day. ISO dates are compared as far as both go."""

    def is_no_later(a: str, b: str) -> bool:
        return a[: len(b)] <= b[: len(a)]

    day = day[:10] * day[:4].isdecimal()
    spans = zip(elements, map(bounds, elements), strict=True)
    return [e for e, (first, last) in spans if is_no_later(first, day) and is_no_later(day, last)]
