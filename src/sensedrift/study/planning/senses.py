"""The user's labels by target."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from sensedrift.config.schema import MAX_USES, Config
from sensedrift.config.sources import TextFile
from sensedrift.errors import InputError, suggestion
from sensedrift.layout import RESULTS
from sensedrift.senses.corrections.joining import in_order
from sensedrift.senses.corrections.labels import DECIDING, WRITTEN, Act, Label, places
from sensedrift.senses.corrections.tables import read_senses
from sensedrift.spelling import fold, loose, match_names, strip_pos
from sensedrift.study.planning.inputs import Inputs
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.language.text import CAPITALISES_NOUNS

MAX_SENSES = 100  # of one target


def settle_labels(
    config: Config, words: list[str], directory: Path, inputs: Inputs, warnings: list[str]
) -> dict[str, list[Label]]:
    """Read the user's tables. Beside discovery, a word that is not listed may yet be found."""
    tables, typed = defaultdict(list), set[str]()

    @cache
    def target_of(written: str) -> str:
        unlisted = _as_discovered(written, config.language) if config.discovery else written
        return match_names([written], words).get(written, unlisted)

    files = list({file.path: file for file in config.senses}.values())
    for file, name in zip(files, table_names(files), strict=True):
        if file.path == (directory / RESULTS / "senses.tsv").resolve():
            raise InputError(f"senses: each run writes {file.path} anew. Edit and name a copy.")
        inputs.checksum([file.path])
        sheet = Sheet(file.path, file.encoding, "senses")
        by_target = read_senses(sheet, name, target_of, warnings)
        if all(label.typed for labels in by_target.values() for label in labels):
            typed.add(name)
        for target, labels in by_target.items():
            if target in words or config.discovery:
                tables[target].append(labels)
            else:
                warnings.append(f"{not_studied(target, labels)} {suggestion(target, words)}")
        if not by_target:
            warnings.append(f'{name} labels no target. Write your names into its column "sense".')
    return {word: _within_limits(word, in_order(tables[word], typed)) for word in sorted(tables)}


def not_studied(target: str, labels: list[Label]) -> str:
    acts = [label for label in labels if label.act != Act.TYPICAL] or labels
    return f'{places(acts)}: "{target}" is not among the words that are studied.'


def table_names(files: list[TextFile]) -> list[str]:
    """Name each file, with as many folders as tell it from the others."""
    paths = [file.path for file in files]

    def endings(path: Path) -> list[str]:
        return ["/".join(path.parts[-depth:]) for depth in range(1, len(path.parts) + 1)]

    counts = Counter(ending for path in paths for ending in endings(path))
    return [next(name for name in endings(path) if counts[name] == 1) for path in paths]


def _as_discovered(word: str, language: str) -> str:
    return strip_pos(word) if language in CAPITALISES_NOUNS else loose(word)


def _within_limits(target: str, labels: list[Label]) -> list[Label]:
    making = [label for label in labels if label.act in (*DECIDING, *WRITTEN)]
    uses = {label.id for label in making}
    names = {fold(label.sense) for label in making if label.sense}
    if len(uses) > MAX_USES or len(names) > MAX_SENSES:
        raise InputError(
            f'senses: "{target}" has {len(uses):,} labels of {len(names):,} senses. It can '
            f"have {MAX_USES:,} of {MAX_SENSES}. A few of each sense do, since the rest follow."
        )
    return labels
