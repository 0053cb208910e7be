"""Choose each compound's relatives in each setting, and how many uses they get."""

from collections import Counter
from pathlib import Path

from sensedrift.config.compounds import Compounds
from sensedrift.config.sources import LanguageSettings, Target
from sensedrift.store.folders import Folder
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.text.dates import Periods
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus
from sensedrift.uses.families import sharing_a_constituent
from sensedrift.uses.relatives import choose_relatives, write_relatives

TITLE = "Finding the compounds' families"


class Given(Settings):
    targets: list[Target]
    study: Compounds
    language: LanguageSettings
    periods: Periods  # of the corpus
    period_names: list[str]  # of the data


def settings(plan: Plan) -> Given:
    assert plan.config.compounds
    unread = {"models", "senses", "compositionality", "encoding"}
    return Given(
        targets=plan.targets,
        study=Compounds(**plan.config.compounds.model_dump(exclude=unread)),
        language=plan.config.language_settings,
        periods=plan.background_periods,
        period_names=list(plan.periods),
    )


def main(store: Store, given: Given, words: list[Word], corpus: Corpus, lexicon: Folder) -> Folder:
    samples = {word.name.target: word.sample for word in words}
    names, sizes = dict(zip(given.periods, given.period_names, strict=True)), {}
    for target in given.targets:
        counts = Counter(samples[target.name].column("period"))
        sizes[target.name] = {ours: counts[theirs] for ours, theirs in names.items()}
    return store.folder(build, given, sizes, corpus, lexicon)


def build(
    folder: Path, given: Given, sizes: dict[str, dict[str, int]], corpus: Corpus, lexicon: Folder
) -> None:
    lemmas, language = read_frame(lexicon / "lemmas.parquet"), Language(*given.language)
    targets, fewest = given.targets, given.study.member_min_uses
    nouns = sharing_a_constituent(targets, corpus.parts, given.periods, lemmas, language, fewest)
    write_relatives(choose_relatives(targets, sizes, nouns, given.study), folder)
