"""A word's audit as it stands: its strata, the answers that count, and what to ask next."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from sensedrift.audit.drawing import in_sample, next_draws
from sensedrift.audit.estimates import cells_of, weights_of
from sensedrift.audit.judgments import OTHER, UNCLEAR, Judgment
from sensedrift.audit.stored import OTHER_SENSE, Judged
from sensedrift.naming import digest
from sensedrift.senses.corrections.labels import places
from sensedrift.senses.profile import Profile
from sensedrift.spelling import fold

Answers = dict[str, int | None]  # by annotator. One who could not tell has none.


class Design:
    """The strata are the periods times the guesses, of which all unnamed senses are one."""

    def __init__(
        self,
        word: Profile,
        rows: pd.DataFrame,  # of a census
        items: np.ndarray,
        judgments: list[Judgment],
    ) -> None:
        self.items, self._word, self.periods = items, word, list(word.matches)
        self.senses = {
            n: name for n, name in word.names.items() if fold(name) not in (OTHER, UNCLEAR)
        }
        self.choices = [*sorted(self.senses.values(), key=fold), OTHER, UNCLEAR]
        self._strata, self._sizes = cells_of(rows, rows["period"], self.periods, list(self.senses))
        self.answers = defaultdict[int, Answers](dict)  # by row
        self.rulings: dict[int, int | None] = {}
        self._asked, self._faults = set[int](), defaultdict[str, list[Judgment]](list)
        self._take(judgments)

    def judged(self, annotators: list[str]) -> list[Judged]:
        """Settle each use by its ruling, or else by its answers if those agree."""
        drawn = self._drawn
        numbers, judged = {name: number for number, name in enumerate(annotators, 1)}, []
        for row in sorted({*np.flatnonzero(drawn).tolist(), *self.answers, *self.rulings}):
            told = {numbers[a]: s for a, s in self.answers.get(row, {}).items() if s is not None}
            senses = list(told.values())
            sense = self.rulings.get(row, senses[0] if len(set(senses)) == 1 else None)
            judged.append(
                Judged(row, bool(drawn[row]), list(told), senses, row in self.rulings, sense)
            )
        return judged

    @property
    def warnings(self) -> list[str]:
        target = self._word.name.target
        faults = [f'{places(rows)} ("{target}"): {why}.' for why, rows in self._faults.items()]
        if waiting := (self._answered & ~self._drawn & (self._strata >= 0)).sum():
            faults.append(
                f'Decisions on "{target}" that do not count yet, because uses that are drawn '
                f"before them have none: {waiting:,}. Further batches will ask for those."
            )
        return faults

    def batch(self, annotator: str, count: int) -> list[int]:
        """Draw rows for an annotator: first among those that only others decided, and then anew."""
        others = [row for row, by in self.answers.items() if fold(annotator) not in map(fold, by)]
        others = sorted(others, key=lambda row: digest(self.items[row]))[:count]
        weights, answered = weights_of(self._sizes), self._answered
        return others + next_draws(self.items, self._strata, weights, answered, count - len(others))

    def disputes(self) -> list[int]:
        """List the rows that wait for a ruling."""
        disputed = (row for row, by in self.answers.items() if len(set(by.values()) - {None}) > 1)
        return sorted(set(disputed) - self.rulings.keys(), key=self.items.__getitem__)

    def name_of(self, sense: int | None) -> str:
        return UNCLEAR if sense is None else self.senses.get(sense, OTHER)

    @cached_property
    def _drawn(self) -> np.ndarray:
        return in_sample(self.items, self._strata, self._flags(self._asked), self._answered)

    @property
    def _answered(self) -> np.ndarray:
        return self._flags([*self.answers, *self.rulings])

    def _flags(self, rows: Iterable[int]) -> np.ndarray:
        return np.isin(np.arange(len(self.items)), list(rows))

    def _take(self, judgments: list[Judgment]) -> None:
        """An answer holds through renaming and merging, but not if a sense was named after it."""
        meanings: dict[str, int | None] = {
            name: sense if sense in self.senses else OTHER_SENSE
            for name, sense in self._word.by_name.items()
        }
        meanings |= {OTHER: OTHER_SENSE, UNCLEAR: None}
        names = {n: [name for name in meanings if meanings[name] == n] for n in self.senses}
        wanted = np.flatnonzero(np.isin(self.items, [judgment.item for judgment in judgments]))
        rows = dict(zip(self.items[wanted].tolist(), wanted.tolist(), strict=True))
        offered = ", ".join(self.choices)
        last: dict[tuple[int, str], Judgment] = {}
        for judgment in judgments:
            row, answer, why = rows.get(judgment.item), fold(judgment.answer), ""
            if judgment.is_ruling and answer == UNCLEAR:
                continue
            if later := [n for n in names if not any(map(judgment.offered, names[n]))]:
                why = f'not used, because "{self.senses[later[0]]}" was no choice then. Decide anew'
            elif row is None:
                why = "not used, because the text no longer has the sentence"
            else:
                self._asked.add(row)
                if answer not in meanings:
                    why = f"undecided, because the answer is none of {offered}"
            if why or row is None:
                if answer:
                    self._faults[why].append(judgment)
                continue
            key = row, judgment.annotator * (not judgment.is_ruling)
            if meanings[fold(last.get(key, judgment).answer)] != meanings[answer]:
                why = "one use is decided twice, and the later answer counts"
                self._faults[why] += [last[key], judgment]
            last[key] = judgment
            if judgment.is_ruling:
                self.rulings[row] = meanings[answer]
            else:
                self.answers[row][judgment.annotator] = meanings[answer]
