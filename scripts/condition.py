"""Compare the periods' text, and count what was repaired in it."""

from pathlib import Path

from sensedrift.config.sources import LanguageSettings
from sensedrift.store.folders import Folder
from sensedrift.store.frames import write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.text.condition import CONDITION, condition
from sensedrift.text.dates import Periods
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus

TITLE = "Comparing the texts"


class Given(Settings):
    periods: Periods
    language: LanguageSettings


def settings(plan: Plan) -> Given:
    return Given(periods=plan.periods, language=plan.config.language_settings)


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, given, corpus)


def build(folder: Path, given: Given, corpus: Corpus) -> None:
    write_frame(condition(corpus, given.periods, Language(*given.language)), folder / CONDITION)
