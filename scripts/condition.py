"""Compare the periods' text, and count what was repaired in it."""

from pathlib import Path

from sensedrift.corpora.condition import CONDITION, condition
from sensedrift.corpora.dates import Periods
from sensedrift.corpora.sentences import Corpus
from sensedrift.language.text import Language
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.records import LanguageSettings
from sensedrift.running.job import Job
from sensedrift.stored.frames import write_frame
from sensedrift.stored.shards import Output

TITLE = "Comparing the texts"


class Given(Settings):
    periods: Periods
    language: LanguageSettings


def settings(plan: Plan) -> Given:
    return Given(periods=plan.periods, language=plan.config.language_settings)


def main(job: Job, given: Given, out: Output, corpus: Corpus) -> None:
    job.folder(out, build, given, corpus)


def build(folder: Path, given: Given, corpus: Corpus) -> None:
    write_frame(condition(corpus, given.periods, Language(*given.language)), folder / CONDITION)
