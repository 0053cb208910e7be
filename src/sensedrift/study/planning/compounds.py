"""The compounds of a run: their constituents, the settings, and ratings of compositionality."""

from typing import get_args

from sensedrift.config.compounds import Compounds, Setting
from sensedrift.config.schema import Config
from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.spelling import bare, strip_pos
from sensedrift.study.planning.inputs import Inputs
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.compositionality import Compositionality, read_compositionality
from sensedrift.text.language.splitting import propose
from sensedrift.text.language.text import Language


def settle_compounds(
    config: Config, targets: list[Target], warnings: list[str]
) -> tuple[Compounds | None, list[Target]]:
    """Settle the study, and give the targets a modifier and a head wherever one can be proposed."""
    if not (study := config.compounds):
        return None, targets
    has_text = config.corpus or not config.ready_made
    possible = get_args(Setting) if has_text else ("compounds",)
    if impossible := [name for name in study.settings if name not in possible]:
        raise InputError(f'compounds.settings: {impossible[0]} needs running text under "corpus".')
    settled = {
        "settings": [name for name in possible if name in (study.settings or possible)],
        "models": list(dict.fromkeys(study.models or config.main_models)),
    }
    language = Language(*config.language_settings)
    given, targets = targets, [_with_constituents(target, language) for target in targets]
    guessed = [
        f"{new.name} as {new.modifier} + {new.head}"
        for old, new in zip(given, targets, strict=True)
        if new != old and strip_pos(new.lemma).isalpha()
    ]
    if guessed:
        warnings.append(f"read {', '.join(guessed)}. Give modifier and head where that is wrong.")
    unsplit = [target.name for target in targets if not (target.modifier and target.head)]
    if unsplit and settled["settings"] != ["compounds"]:
        warnings.append(
            f'{len(unsplit)} targets, such as "{unsplit[0]}", could not be split, so they are '
            "clustered without relatives. Give their modifier and head."
        )
    return study.model_copy(update=settled), targets


def _with_constituents(target: Target, language: Language) -> Target:
    is_split = target.modifier and target.head
    if is_split or not (split := propose(strip_pos(target.lemma), language)):
        return target
    parts = {"modifier": target.modifier or split.modifier, "head": target.head or split.head}
    return target.model_copy(update=parts)


def settle_compositionality(
    study: Compounds | None, targets: list[Target], inputs: Inputs, warnings: list[str]
) -> dict[str, Compositionality]:
    """Read each target's rating. Where files differ, the first one counts."""
    if not (study and study.compositionality):
        return {}
    inputs.checksum(study.compositionality)
    known: dict[str, Compositionality] = {}
    for path in study.compositionality:
        known = read_compositionality(Sheet(path, study.encoding, "compounds")) | known
    rated = {t.name: known[bare(t.name)] for t in targets if bare(t.name) in known}
    if len(rated) < len(targets):
        warnings.append(f"{len(rated)} of {len(targets)} targets have a compositionality rating.")
    return rated
