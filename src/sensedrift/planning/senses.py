"""The user's labels by target, and the model that reads every occurrence."""

from collections import defaultdict
from pathlib import Path

from sensedrift.config.schema import MAX_USES, Config
from sensedrift.errors import InputError, suggestion
from sensedrift.files.sheets import Sheet
from sensedrift.gold.own_senses import read_senses
from sensedrift.kinds.sense_tuned import SenseTuned
from sensedrift.language.text import CAPITALISES_NOUNS
from sensedrift.layout import RESULTS
from sensedrift.planning.given import Checkpoint
from sensedrift.planning.inputs import Inputs
from sensedrift.planning.plan import SenseModel
from sensedrift.planning.sense_models import settle_sense_model
from sensedrift.records import Label
from sensedrift.spelling import fold, loose, match_names, strip_pos

MAX_SENSES = 100  # of one target
COUNTER = "(occurrences)"  # the small model's name, where it is none of the study's


def settle_labels(
    config: Config, words: list[str], directory: Path, inputs: Inputs, warnings: list[str]
) -> dict[str, list[Label]]:
    """Beside discovery, a word that is not listed may yet be found."""
    tables, names = defaultdict(list), set[str]()
    for file in config.senses:
        if file.path == (directory / RESULTS / "senses.tsv").resolve():
            raise InputError(f"senses: each run writes {file.path} anew. Edit and name a copy.")
        inputs.checksum([file.path])
        own = defaultdict[str, list[Label]](list)
        sheet = Sheet(file.path, file.encoding, "senses")
        for written, labels in read_senses(sheet, warnings, names).items():
            names |= {label.sense for label in labels if label.sense}
            target = match_names([written], words).get(written)
            if target or config.discovery:
                own[target or _as_discovered(written, config.language)] += labels
            else:
                warnings.append(not_studied(written, labels) + f" {suggestion(written, words)}")
        for target, labels in own.items():
            tables[target].append(_without_doubles(labels))
        if not own:
            warnings.append(
                f'{file.path.name} labels no target. Write your names into its column "sense".'
            )
    return {target: _joined(target, own) for target, own in sorted(tables.items())}


def not_studied(target: str, labels: list[Label]) -> str:
    first, *others = dict.fromkeys(label.place for label in labels)
    more = f" and {len(others):,} more" * bool(others)
    return f'{first}{more}: "{target}" is not among the words that are studied.'


def _as_discovered(word: str, language: str) -> str:
    return strip_pos(word) if language in CAPITALISES_NOUNS else loose(word)


def _without_doubles(labels: list[Label]) -> dict[str, Label]:
    found: dict[str, Label] = {}
    for label in labels:
        first = found.setdefault(label.id, label)
        if fold(first.sense or "") != fold(label.sense or ""):
            raise InputError(
                f"{label.place}: this {label.kind} has another sense in {first.place}. Keep one."
            )
    return found


def _joined(target: str, tables: list[dict[str, Label]]) -> list[Label]:
    """A later table corrects an earlier one. A sense keeps its first spelling."""
    found: dict[str, Label] = {}
    spellings: dict[str, str] = {}
    for label in (label for table in tables for label in table.values()):
        if label.sense and not label.beside:
            label = label._replace(sense=spellings.setdefault(fold(label.sense), label.sense))
        found[label.id] = label
    if len(found) > MAX_USES or len(spellings) > MAX_SENSES:
        raise InputError(
            f'senses: "{target}" has {len(found):,} labels of {len(spellings):,} senses. It can '
            f"have {MAX_USES:,} of {MAX_SENSES}. A few of each sense do, since the rest follow."
        )
    return [found[key] for key in sorted(found)]


def settle_counter(
    config: Config, inputs: Inputs
) -> tuple[str | None, tuple[SenseTuned, Checkpoint, SenseModel] | None]:
    """Its name and, unless it is one of the study's models, all about it."""
    if not config.occurrences:
        return None, None
    small = (
        name
        for name, model in config.models.items()
        if isinstance(model, SenseTuned) and model.size == "small" and not model.train
    )
    if name := config.occurrences.model or next(small, None):
        return name, None
    model = SenseTuned(size="small", definitions=False)
    try:
        return COUNTER, settle_sense_model(COUNTER, model, config, inputs, [])
    except InputError as error:
        raise InputError(
            f"occurrences: {error} To do without that model, set "
            f'"occurrences: {{model: {config.primary_model}}}".'
        ) from None
