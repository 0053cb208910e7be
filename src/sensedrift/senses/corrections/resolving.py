"""A word's labels with the uses that they are about today, and what is to be said of the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sensedrift.senses.corrections.anchoring import Reference, is_exact
from sensedrift.senses.corrections.joining import in_force
from sensedrift.senses.corrections.labels import DECIDING, WRITTEN, Act, Label, Quote, places
from sensedrift.senses.corrections.memory import Memory
from sensedrift.text.records import Use

_MOST_QUOTED = 10  # changed sentences in a warning


def references_of(label: Label, memory: Memory) -> list[Reference]:
    """The references to a row's use. Without a sentence, it has those that the study remembers."""
    if not label.is_use:
        return []
    quotes = [label.quote] if label.quote else memory.meanings(label)
    return [Reference(label.id, quote) for quote in quotes] or [Reference(label.id, None)]


@dataclass
class Resolved:
    """A word's labels, each tied to today's use or lost. They are added in their order."""

    target: str
    known: dict[str, Use]  # by id: the uses that references lead to, and the table's own texts
    candidates: dict[Reference, list[str]]
    labels: list[Label] = field(default_factory=list)
    _lost: dict[Label, str] = field(default_factory=dict)  # and why
    _former: dict[Label, Reference] = field(default_factory=dict)

    def add(self, label: Label, references: list[Reference]) -> None:
        matches = [self.candidates[reference] for reference in references]
        ids = {use for match in matches for use in match}
        if len(ids) == 1 and all(matches):
            use = self.known[ids.pop()]
            label = label._replace(text=use.id, quote=Quote.of(use))
            self._former[label] = references[0]
        elif references:
            label = label._replace(quote=references[0].quote)
            self._lost[label] = self._why_lost(label, len(references), len(ids))
        elif label.act in WRITTEN and label.id not in self.known:
            self._lost[label] = f'{label.place}: the example does not hold "{self.target}".'
        self.labels.append(label)

    def in_force(self, warnings: list[str]) -> list[Label]:
        labels = in_force(self.labels, set(self._lost), self.target, warnings)
        acts = [label for label in labels if label.act != Act.TYPICAL]
        warnings += [self._lost[label] for label in acts if label in self._lost]
        warnings += self._changed(acts)
        return [label for label in labels if label not in self._lost]

    def refound(self, labels: list[Label]) -> int:
        """How many of their decided uses have other ids than they had."""
        decided = (label for label in labels if label.act in DECIDING and label.is_use)
        return len({label.id for label in decided if self._former[label].use_id != label.id})

    def _changed(self, labels: list[Label]) -> Iterator[str]:
        pairs = {
            label: f"{former.quote} is now {label.quote}"
            for label in labels
            if (former := self._former.get(label)) and not is_exact(former.quote, label.quote)
        }
        if pairs:
            more = f"; and {len(pairs) - _MOST_QUOTED:,} more" * (len(pairs) > _MOST_QUOTED)
            yield (
                f'{places(pairs)}: applied to sentences of "{self.target}" that have changed a '
                f"little. {'; '.join(list(pairs.values())[:_MOST_QUOTED])}{more}."
            )

    def _why_lost(self, label: Label, meanings: int, candidates: int) -> str:
        if not label.quote:
            return f'{label.place}: "{self.target}" has no use with the id "{label.text:.100}".'
        if meanings > 1:
            why = "has stood for several sentences in this study"
        elif candidates:
            why = f"stood for {label.quote}, which the text now has more than once"
        else:
            why = f"stood for {label.quote}, which the text no longer has"
        return (
            f'{label.place}: not used. The id "{label.text:.100}" of "{self.target}" {why}. '
            "To label a use of today's text, take its row from a new export."
        )
