"""What a user does to the study: its words, corrections, judgments and rivals, and discovery."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from threading import Lock

import pandas as pd

from sensedrift.audit.judgments import Judgment
from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.progress import watcher
from sensedrift.store.store import NotCachedError
from sensedrift.study.editing.files import Rows
from sensedrift.study.editing.judgments import with_judgments, without_judgments
from sensedrift.study.editing.labels import refuse_unread, with_acts, with_draft
from sensedrift.study.editing.rivals import with_rivals, without_rival
from sensedrift.study.editing.targets import listed_as, with_change, without_change
from sensedrift.study.live import Study
from sensedrift.study.planning.edits import Change
from sensedrift.study.planning.plan import Plan
from sensedrift.study.session import Session
from sensedrift.study.word import Word
from sensedrift.workbench.jobs import Job, Jobs, message_of
from sensedrift.workbench.standing import Standing

# The subjects of jobs that are about no word. A word has no tab.
CORPUS, DISCOVERY, ALL = "\tcorpus", "\tdiscovery", "\tall"


class Bench:
    """An edit is saved first. The work that it needs then follows, and can be done again."""

    def __init__(self, session: Session) -> None:
        self.session, self.jobs = session, Jobs(self._note_work)
        self._works, self._work = count(1), 0
        self._standing: tuple[str, Standing] | None = None
        self._discovering: tuple[Plan, Plan] | None = None
        self._looking, self._likely = Lock(), set[str]()

    @property
    def revision(self) -> str:
        """It changes whenever a page might."""
        return f"{self.session.plan().digest}-{self.session.last_run}-{self._work}"

    def standing(self) -> Standing:
        with self._looking:
            if not self._standing or self._standing[0] != self.revision:
                revision, likely = self.revision, self._likely.copy()
                self._standing = revision, self.session.read(lambda c: Standing.of(c, likely))
                self._likely |= self._standing[1].words.keys()
            return self._standing[1]

    def standing_with(self, name: str) -> Standing:
        """Compute here and now what corrections have left to do, also those that come meanwhile."""
        self._refuse_unknown(name)
        computed = None
        while name not in (standing := self.standing()).words:
            if standing.plan is computed:
                raise InputError(f'"{name}" has no result yet. Open its page to study it.')
            computed = standing.plan
            self._compute(name)
            self._settle()
        return standing

    def word(self, name: str) -> Word:
        return self.standing_with(name).words[name]

    def study(self, target: Target, change: Change = Change.ADD) -> None:
        """Add a word, or have it counted. Cancelling the work takes that back."""
        name, session, standing = target.name, self.session, self.standing()
        if change == Change.COUNT:
            self._refuse_unknown(name)
        elif name in standing.names or listed_as(target, standing.plan):
            raise InputError(f'"{name}" is studied already.')
        elif change == Change.DISCOVER and name not in {*self.discovered()["word"]}:
            raise InputError(f'discovery did not rank "{name}".')
        session.edit(lambda _: with_change(session.config, change, target))
        title = f"{'Counting' if change == Change.COUNT else 'Studying'} “{name}”"

        def work() -> None:
            self._compute_each([name])
            if change != Change.ADD:  # Those can change a step of the other words too.
                self._compute_each(list(standing.words))

        def undo() -> None:
            session.edit(lambda _: without_change(session.config, change, name))

        self.jobs.submit(Job(title, [name], work, undo))

    def compute(self, name: str | None = None) -> None:
        """Start on a word that waits, or on all."""

        def work() -> None:
            names = [name] if name else self.session.compute(lambda chain: chain.names)
            self._compute_each([name for name in names if name not in self.standing().words])

        def undo() -> None:
            self.jobs.failures |= {name: "The work on it was cancelled."} if name else {}

        self._start(
            Job(f"Studying {f'“{name}”' if name else 'all words'}", [name or ALL], work, undo)
        )

    def remove(self, name: str) -> None:
        Study(self.session).remove(name)
        for job in [job for job in self.jobs.listed if job.subjects == [name]]:
            job.is_cancelled = True

    def judge(self, judgments: list[Judgment], *, undo: bool = False) -> None:
        for target in {judgment.target for judgment in judgments}:
            self._refuse_unknown(target)
        edit = without_judgments if undo else with_judgments
        self.session.edit(lambda _: edit(self.session.config, judgments))

    def add_rivals(self, name: str, senses: dict[str, str], new: Target | None) -> None:
        """Put senses into a comparison, and count their words. One of those may be `new`."""
        config, standing = self.session.config, self.standing()
        added = with_change(config, Change.ADD, new) if new else {}
        self.session.edit(lambda _: added | with_rivals(config, name, senses))
        names = list(dict.fromkeys([*senses, *standing.words]))
        self.jobs.submit(
            Job(
                f"Counting the rivals for “{name}”", list(senses), lambda: self._compute_each(names)
            )
        )

    def remove_rival(self, name: str, word: str) -> None:
        names = list(self.standing().words)
        self.session.edit(lambda _: without_rival(self.session.config, name, word))
        self._compute_each(names)

    def save(self, name: str, acts: Rows, annotator: str) -> None:
        self._refuse_unknown(name)
        refuse_unread(name, acts)
        acts = [row | {"annotator": annotator} for row in acts] if annotator else acts
        self.session.edit(lambda plan: with_acts(self.session.config, plan, name, acts))

    def tried(self, name: str, acts: Rows) -> Word:
        """Give the word as it would be after these acts, which are not saved."""
        refuse_unread(name, acts)
        draft = with_draft(self.session.config, self.session.plan(), name, acts)
        return self.session.compute(lambda chain: chain.named([name]), draft)[0]

    def read_corpus(self) -> None:
        self._start(Job("Reading the corpus", [CORPUS], self._computing(lambda chain: chain.data)))

    def discover(self) -> None:
        plan = self._discovery_plan()
        self._start(Job("Discovery", [DISCOVERY], self._computing(lambda c: c.discovered, plan)))

    def discovered(self) -> pd.DataFrame:
        """Give discovery's ranking, which has no rows until that has run."""
        if self.session.plan().config.ready_made:
            raise InputError("discovery needs running text, and these uses are ready-made.")
        with suppress(NotCachedError):
            return self.session.read(lambda chain: chain.discovered[1], self._discovery_plan())
        return pd.DataFrame(columns=["word"])

    def _discovery_plan(self) -> Plan:
        if (plan := self.session.plan()).config.discovery:
            return plan
        if not self._discovering or self._discovering[0] is not plan:
            self._discovering = plan, self.session.plan_with({"discovery": {"count": 0}})
        return self._discovering[1]

    def _start(self, job: Job) -> None:
        if not self.jobs.has(job.subjects[0]):
            self.jobs.submit(job)

    def _computing(
        self, ask: Callable[..., object], plan: Plan | None = None
    ) -> Callable[[], object]:
        return lambda: self.session.compute(ask, plan)

    def _compute_each(self, names: list[str]) -> None:
        """A word that fails keeps no other from its turn."""
        for name in names:
            watcher().advance()
            try:
                self._compute(name)
                self.jobs.failures.pop(name, None)
            except Exception as error:
                self.jobs.failures[name] = message_of(error)
        self._settle()

    def _compute(self, name: str) -> None:
        self.session.compute(lambda chain: chain.named([name] * (name in chain.names)))
        self._likely.add(name)
        self._note_work()

    def _settle(self) -> None:
        """Compute what the verdicts need beside the words, such as the random ones."""
        if not self.standing().words and (likely := self._likely - self.jobs.failures.keys()):
            self.session.compute(
                lambda chain: (
                    (words := chain.named(likely & {*chain.names})) and chain.decided(words)
                )
            )
            self._note_work()

    def _note_work(self) -> None:
        self._work = next(self._works)

    def _refuse_unknown(self, name: str) -> None:
        plan = self.session.plan()
        if (
            all(target.name != name for target in plan.targets)
            and name not in self.standing().names
        ):
            raise InputError(f'"{name}" is not among the words that are studied.')
