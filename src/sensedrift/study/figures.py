"""The figures of a study's words and rivals, from their stored files."""

from collections.abc import Mapping

from sensedrift.audit.estimates import Audit
from sensedrift.audit.stored import Audited
from sensedrift.config.rivals import Rivals
from sensedrift.errors import suggestion
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.senses import SenseFigures
from sensedrift.report.rivals import Rivalry, rival_label
from sensedrift.spelling import fold
from sensedrift.study.word import Word


def figures_of(word: Word, drawing: Drawing, min_uses: int, columns: list[str]) -> SenseFigures:
    figures = SenseFigures(drawing, word.profile(), min_uses, columns)
    if word.is_counted:
        figures.census = word.census
        if word.has("audited"):
            figures.audit = Audit.of(figures.census, word.file("audited", Audited))
    return figures


def rivalry_of(name: str, rivals: Rivals, words: Mapping[str, Word], drawing: Drawing) -> Rivalry:
    """Gather a comparison's occurrences. Without one rival all shares would err, so it has none."""
    rivalry = Rivalry(name, drawing, has_senses=any(rivals.values()))
    for target, names in rivals.items():
        if not ((word := words.get(target)) and word.is_counted):
            return Rivalry(name, drawing, fault=f'The rival "{target}" is not studied.')
        profile, (rows, rivalry.text) = word.profile(), word.census
        if unknown := [sense for sense in names if fold(sense) not in profile.by_name]:
            advice = suggestion(unknown[0], profile.names.values()) if profile.names else "Name it."
            return Rivalry(name, drawing, fault=f'"{target}" has no sense "{unknown[0]}". {advice}')
        senses = list(dict.fromkeys(profile.by_name[fold(sense)] for sense in names))
        label = rival_label(target, (profile.names[sense] for sense in senses))
        rivalry.rivals[label] = rows[rows["sense"].isin(senses) if senses else rows["sense"] >= 0]
    return rivalry
