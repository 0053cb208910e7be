"""The annotators' judgments by target, and the words of each comparison of rivals."""

import re
from collections import defaultdict
from pathlib import Path

from sensedrift.audit.judgments import MAX_JUDGMENTS, Judgment, read_judgments
from sensedrift.config.rivals import MAX_RIVALS, Rivals
from sensedrift.config.schema import Config
from sensedrift.errors import InputError, suggestion
from sensedrift.senses.corrections.labels import places
from sensedrift.spelling import fold, match_names
from sensedrift.study.planning.inputs import Inputs
from sensedrift.text.files.sheets import Sheet


def settle_judgments(
    config: Config, words: list[str], inputs: Inputs, warnings: list[str]
) -> dict[str, list[Judgment]]:
    """Read the tables. They go by numbers, since a file may be named after its annotator."""
    by_target, spellings = defaultdict[str, list[Judgment]](list), dict[str, str]()
    for number, file in enumerate(config.judgments, 1):
        inputs.checksum([file.path])
        judgments = read_judgments(Sheet(file.path, file.encoding, "judgments"), f"batch {number}")
        if not any(judgment.answer for judgment in judgments):
            warnings.append(f"batch {number} has no answer yet.\nIt is {file.path.name}.")
        targets = {t: match_names([t], words).get(t, t) for t in {row.target for row in judgments}}
        for row in judgments:
            target, annotator = (
                targets[row.target],
                spellings.setdefault(fold(row.annotator), row.annotator),
            )
            by_target[target].append(row._replace(target=target, annotator=annotator, sentence=""))
    for target, rows in list(by_target.items()):
        if len(rows) > MAX_JUDGMENTS:
            raise InputError(
                f'judgments: "{target}" has {len(rows):,}, and can have {MAX_JUDGMENTS:,}.'
            )
        if target not in words and not config.discovery:
            warnings.append(not_studied(target, rows))
            del by_target[target]
    return {t: rows for t, rows in sorted(by_target.items()) if any(row.answer for row in rows)}


def with_batch_names(warning: str, paths: list[Path]) -> str:
    """Name the batches in a warning, for the user's own eyes."""
    names = {f"batch {number}": path.name for number, path in enumerate(paths, 1)}
    return re.sub(
        r"(?:^|(?<=; ))batch \d+(?=, row)", lambda batch: names.get(batch[0], batch[0]), warning
    )


def not_studied(target: str, judgments: list[Judgment]) -> str:
    return f'{places(judgments)}: "{target}" is not among the words that are studied.'


def settle_rivals(config: Config, words: list[str]) -> dict[str, Rivals]:
    """Spell the rivals as the targets are. Discovery may yet find any others."""
    if config.rivals and config.ready_made:
        raise InputError("rivals: ready-made uses do not tell how frequent a word is.")
    settled: dict[str, Rivals] = {}
    for name, rivals in config.rivals.items():
        for written, senses in rivals.items():
            word = match_names([written], words).get(written, written)
            if word not in words and not config.discovery:
                raise InputError(
                    f'"{word}" must be a target while it is a rival. List it, or take it out of '
                    f'the comparison "{name}". {suggestion(word, words)}'
                )
            if word in settled.setdefault(name, {}):
                raise InputError(
                    f'the comparison "{name}" has "{word}" in two spellings. Keep one.'
                )
            settled[name][word] = senses
        if len(rivals) > MAX_RIVALS:
            raise InputError(f'the comparison "{name}" can have {MAX_RIVALS} words.')
    return settled
