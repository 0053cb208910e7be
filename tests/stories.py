"""A word whose senses are given, taken to its verdict and its page without a workflow."""

from types import SimpleNamespace

import numpy as np
from projects import scores_frame

from sensedrift.change.assessing import Assessment
from sensedrift.change.events import events_in
from sensedrift.change.evidence import Evidence
from sensedrift.change.history import SenseHistory
from sensedrift.change.ranking import ranking
from sensedrift.change.settings import Moving, Permuting, Rule
from sensedrift.change.stored import all_moves, all_tests
from sensedrift.change.timeline import Timeline
from sensedrift.change.verdicts import judge
from sensedrift.config.schema import Config
from sensedrift.marked import Marked
from sensedrift.models.adapters import LOG_ODDS
from sensedrift.report.events import summaries, with_senses
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.senses import SenseFigures
from sensedrift.report.prose import as_shown
from sensedrift.report.stored import Wording
from sensedrift.report.story import Story
from sensedrift.report.verdicts import Verdicts, filled
from sensedrift.report.word_page import WordPage
from sensedrift.senses.describing import Describer
from sensedrift.senses.profile import Profile
from sensedrift.senses.stored import Own
from sensedrift.store.folders import Name, Role
from sensedrift.text.records import Date, Origin, Use

NAME = Name("white", Role.TARGET)
RULE = Rule(model="m", measure="samd", verdict="probability", fdr=0.05, percentile=95)


def uses_of(counts, wordings={}, per_document=1, long={}):  # noqa: B006
    """Give the uses and their senses, from each period's counts by sense.

    By period and sense, so many of the uses lie in one `long` document.
    """
    uses, senses = [], []
    for period, row in counts.items():
        for n, sense in enumerate(np.repeat(range(len(row)), row).tolist()):
            word, right = wordings.get(sense, "white of").split()
            text = Marked.join(f"{len(uses)} at the ", word, f" {right}.")
            is_long = n - sum(row[:sense]) < long.get((period, sense), 0)
            origin = Origin(f"{period}{'' if is_long else n // per_document}", Date(period=period))
            uses.append(Use(f"{len(uses):04}", origin, text, text))
            senses.append(sense)
    return uses, np.array(senses)


def told(counts, *, apart=1.0, names=None, grouped=False, **of_uses):
    """The senses' vectors lie so far `apart`. With `names`, the senses are the user's."""
    (uses, senses), periods = uses_of(counts, **of_uses), list(counts)
    noise = 0.03 * np.random.default_rng(0).normal(size=(len(uses), 16))
    vectors = apart**0.5 * np.eye(16)[senses] + (1 - apart) ** 0.5 * np.eye(16)[-1] + noise
    own = names and Own(clustering="c", names=names, labelled={}, excluded=[])
    how = Permuting(
        periods=periods, min_uses=5, seed=0, measure="prt", language="en", grouped=grouped
    )
    shared = Evidence(NAME, uses, vectors, cut=0.5), how, 50
    moving = Moving(clustering="c", log_odds=LOG_ODDS)
    history = SenseHistory(*shared, moving, senses, own.made if own else [])
    rows = history.rows(list(Assessment(*shared).rows()))
    assessed = [SimpleNamespace(name=NAME, header=SimpleNamespace(rows=rows))]

    def distance(a, b):
        return abs(
            np.divide(counts[a], sum(counts[a])) - np.divide(counts[b], sum(counts[b]))
        ).sum()

    scores = scores_frame(
        NAME._asdict()
        | {"model": "m", "measure": "samd", "score": distance(a, b), "period_a": a, "period_b": b}
        | {"n_a": sum(counts[a]), "n_b": sum(counts[b])}
        for a, b in ((row.period_a, row.period_b) for row in rows)
    )
    scores = judge(scores, all_tests(assessed), moves := all_moves(assessed), RULE)

    described = Describer(uses, vectors, senses, periods, "en", own=own).table().to_pylist()
    word = Profile(NAME, {period: sum(row) for period, row in counts.items()}, uses, described)
    summary = SimpleNamespace(senses=list(summaries(word, Timeline(periods, 5))))
    events = with_senses(events_in(scores, moves, RULE), {NAME.target: summary})
    story = Story(as_shown(ranking(scores, RULE), events, grouped), events, dict(RULE), grouped)
    study = Wording.of(Config.model_validate({"data": {"format": "sotu"}}))
    gaps = Verdicts(study, story, periods).gaps(NAME.target, word.matches)
    return SimpleNamespace(
        story=story,
        events=events,
        row=story.row(NAME.target),
        said=story.told(NAME.target),
        word=word,
        page=filled(page_of(study, periods, word), gaps),
    )


def page_of(study, periods, word):
    figures = SenseFigures(Drawing(study.title, periods, study.unit), word, 5, [])
    return WordPage(study, figures).render()
