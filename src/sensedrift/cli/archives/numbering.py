"""What takes the place of a corpus's text and names: mostly a number, the same for the same."""

import json
from collections import defaultdict
from collections.abc import Collection
from itertools import count

from sensedrift.change.confounds import Cause, Confound, as_cell, in_cell
from sensedrift.config.schema import Config
from sensedrift.marked import Marked
from sensedrift.spelling import column_key, fold, loose
from sensedrift.text.language.text import Language, has_dictionary
from sensedrift.text.records import Date, Origin, Rating, Use
from sensedrift.uses.planting import DONOR, HOST

NAMES = ("document", "use_id", "gold_sense")  # the columns that are numbered beside the metadata
WITHHELD = "…"


class Numbering:
    def __init__(self, config: Config, targets: Collection[str], kept: Collection[str]) -> None:
        """Number all columns but the `kept`, which are given by `column_key`."""
        self._targets = set(map(loose, targets))
        self._kept, self._columns = kept, config.data.metadata
        self._numbers = defaultdict[str, dict[str, int]](lambda: defaultdict(count(1).__next__))
        self._language = Language(config.language) if has_dictionary(config.language) else None

    def use_id(self, use_id: str) -> str:
        return self._numbered("use_id", "use", use_id)

    def gold_sense(self, sense: str) -> str:
        is_plain = sense in (HOST, DONOR) or (sense.isdecimal() and len(sense) < 3)
        return sense if is_plain else self._numbered("gold_sense", "gold", sense)

    def word(self, word: str) -> str:
        """Withhold a word that no dictionary vouches for, since it may be a name."""
        is_known = self._language and self._language.knows(word)
        return word if is_known or loose(word) in self._targets else WITHHELD

    def uses(self, uses: list[Use]) -> list[Use]:
        """Number the uses. Equal texts get equal numbers, since chance may deal whole sentences."""
        texts = defaultdict[str, int](count(1).__next__)
        return [
            Use(
                id=self.use_id(use.id),
                origin=self._origin(use.origin),
                token=Marked.join(f"(text {texts[use.token.text]}) ", use.lemma.word, ""),
                lemma=Marked.join("", use.lemma.word, ""),
                gold_sense=use.gold_sense and self.gold_sense(use.gold_sense),
                names=use.names,
                ratings=tuple(Rating(self.use_id(r.other), r.median, r.mean) for r in use.ratings),
            )
            for use in uses
        ]

    def confounds(self, cell: str) -> str:
        return str(
            as_cell(c._replace(subject=self._subject(c), citation="") for c in in_cell(cell))
        )

    def _subject(self, confound: Confound) -> str:
        match confound.cause:
            case Cause.FORM | Cause.CASE:
                return confound.subject
            case Cause.MIX:
                return self._value(confound.column, confound.subject)
            case Cause.DOCUMENT:
                return self._document(confound.subject)
            case Cause.PHRASE:
                return " ".join(map(self.word, confound.subject.split()))
        return WITHHELD

    def _origin(self, origin: Origin) -> Origin:
        date, values = origin.date, json.loads(origin.metadata)
        metadata = {name: self._value(name, values.get(name, "")) for name in self._columns}
        document, years = self._document(origin.document), (date.year, date.last_year)
        return Origin(document, Date(*years, date.period), json.dumps(metadata))

    def _document(self, name: str) -> str:
        return self._numbered("document", "document", name)

    def _value(self, column: str, value: str) -> str:
        """Number a metadata value. Letter case does not count, and an empty one stays unknown."""
        if not value or column_key(column) in self._kept:
            return value
        return f"({column} {self._numbers[f'metadata {column}'][fold(value)]})"

    def _numbered(self, column: str, noun: str, name: str) -> str:
        return name if column_key(column) in self._kept else f"{noun} {self._numbers[column][name]}"
