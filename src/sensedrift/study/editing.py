"""A study's edits, as changes to its config, its list of targets and a table of senses."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import StringIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sensedrift.config.loading import load_config, parsed
from sensedrift.config.rewriting import with_value
from sensedrift.config.sources import Target, TargetFile, TextFile
from sensedrift.errors import InputError, suggestion
from sensedrift.senses.corrections.labels import Act, Quote
from sensedrift.senses.corrections.tables import TYPED
from sensedrift.spelling import column_key, tidy
from sensedrift.store.files import replacing
from sensedrift.store.tsv import header_line, tsv_lines, unguarded
from sensedrift.study.planning.plan import Plan
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import read_targets
from sensedrift.text.records import Use

_OURS = re.compile(r"study_labels(_\d+)?\.tsv")  # It has a number if the name was taken.
_COLUMNS = ["target", "sense", "sense_act", "use_id", *Quote._fields]
Edits = dict[Path, bytes]  # the files' new content


@contextmanager
def trying(edits: Edits) -> Iterator[None]:
    """Write the files, and put them back as they were if the block fails."""
    with ExitStack() as undoing:
        for path, content in edits.items():
            former = path.read_bytes() if path.exists() else None
            _write(path, content)
            undoing.callback(path.unlink if former is None else partial(_write, path, former))
        yield
        undoing.pop_all()


def with_target(config: Path, plan: Plan, target: Target) -> Edits:
    given = load_config(config).targets
    if isinstance(given, TargetFile):
        lines = _lines(given)
        newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
        rows = (separator * cells + target.name for cells in range(9) for separator in "\t,;")
        drafts, wanted = ([*_ended(lines), row, newline] for row in rows), [*_listed(given), target]
        return _first_right(given, drafts, lambda sheet: read_targets(sheet, []) == wanted)
    text, item = _text(config), target.model_dump(exclude_defaults=True)
    written = parsed(text)
    if str(written.get("targets")).lower() == "discover" and not written.get("discovery"):
        text = with_value(text, "discovery", written.get("discovery") or {}, config)
    items = [*_items(text, given, plan), item if len(item) > 1 else target.name]
    return {config: with_value(text, "targets", items, config).encode()}


def without_target(config: Path, plan: Plan, name: str) -> Edits:
    given = load_config(config).targets
    if name not in (target.name for target in plan.targets):
        raise InputError(
            f'"{name}" is planted or discovered, and not listed. Change that in {config}.'
        )
    if len(plan.targets) == 1:
        raise InputError(f'"{name}" is the only target that is listed. Add another first.')
    if isinstance(given, TargetFile):
        lines = _lines(given)
        drafts = (lines[:n] + lines[n + 1 :] for n, line in enumerate(lines) if name in tidy(line))
        wanted = [target for target in _listed(given) if target.name != name]
        return _first_right(given, drafts, lambda sheet: read_targets(sheet, []) == wanted)
    items = _items(text := _text(config), given, plan)
    while gone := [n for n, item in enumerate(items) if Target.model_validate(item).name == name]:
        del items[gone[0]]
        text = with_value(text, "targets", items, config)
    return {config: text.encode()}


def label_rows(
    target: str, senses: Mapping[str, str | None], uses: Mapping[str, Use], act: str
) -> list[dict[str, str]]:
    """Give each label its sentence, by which a run finds it though the text has changed."""
    if act not in TYPED:
        raise InputError(f'there is no act "{act}". {suggestion(act, TYPED)}')
    rows = []
    for use_id, sense in ((use_id, sense) for use_id, sense in senses.items() if sense is not None):
        if use_id not in uses:
            raise InputError(f'"{target}" has no use with the id "{use_id}". Its `uses` have them.')
        if not (isinstance(sense, str) and sense.strip()):
            raise InputError(f'"{use_id}": give its sense a name, and not {sense!r}.')
        cells = target, sense, act * (act != Act.LABEL), use_id, *Quote.of(uses[use_id])
        rows.append(
            {
                column_key(name): " ".join(cell.split())
                for name, cell in zip(_COLUMNS, cells, strict=True)
            }
        )
    return rows


def with_labels(
    config: Path, plan: Plan, target: str, ids: Collection[str], rows: list[dict[str, str]]
) -> Edits:
    """Put the `rows` in the place of any that our table has for these ids."""
    edits, listed = {}, [file for file in plan.config.senses if _OURS.fullmatch(file.path.name)]
    if listed:
        file = listed[-1]
        lines = _lines(file)
        former = dict(Sheet(file.path, file.encoding, "senses").records(["target"]))
    else:
        names = (f"study_labels{f'_{number}' * (number > 1)}.tsv" for number in count(1))
        path = next(path for name in names if not (path := config.with_name(name)).exists())
        file, lines, former = TextFile(path=path), [header_line(_COLUMNS)], {}
        given = parsed(text := _text(config)).get("senses")
        tables = given if isinstance(given, list) else [given] * (given not in (None, "null", "~"))
        edits[config] = with_value(text, "senses", [*tables, path.name], config).encode()

    ours = (item for item in former.items() if unguarded(item[1]["target"]) == target)
    gone = {number: use for number, row in ours if (use := unguarded(row.get("use id", ""))) in ids}
    if unknown := set(ids) - set(gone.values()) - {row["use id"] for row in rows}:
        raise InputError(f'{file.path.name} has no label of "{min(unknown)}" to take back.')
    columns = dict.fromkeys(map(column_key, lines[0].rstrip().split("\t")), "str")
    draft = _ended([line for number, line in enumerate(lines, 1) if number not in gone])
    kept = [row for number, row in former.items() if number not in gone]

    def is_right(sheet: Sheet) -> bool:
        read = [row for _, row in sheet.records(["target"])]
        new = [
            {key: unguarded(cell) for key, cell in row.items() if cell} for row in read[len(kept) :]
        ]
        return read[: len(kept)] == kept and new == [
            {k: c for k, c in row.items() if c} for row in rows
        ]

    return _first_right(file, [[*draft, tsv_lines(rows, columns)]], is_right) | edits


def _items(text: str, given: list[Target], plan: Plan) -> list[Any]:
    """Give the config's targets as they are written. Where it lists none, they are the data's."""
    return list(parsed(text)["targets"]) if given else [target.name for target in plan.targets]


def _first_right(
    file: TargetFile | TextFile, drafts: Iterable[list[str]], is_right: Callable[[Sheet], bool]
) -> Edits:
    """Take the first draft of a table's lines that a run would read as it is meant."""
    with TemporaryDirectory() as folder:
        for lines in drafts:
            with suppress(InputError, UnicodeError):
                content = "".join(lines).encode(file.encoding or "utf-8")
                (trial := Path(folder, file.path.name)).write_bytes(content)
                if is_right(Sheet(trial, file.encoding, "")):
                    return {file.path: content}
    raise InputError(f"{file.path}: that takes more than a line in its columns. Change it there.")


def _ended(lines: list[str]) -> list[str]:
    return lines if lines[-1].endswith(("\r", "\n")) else [*lines, "\n"]


def _listed(file: TargetFile) -> list[Target]:
    return read_targets(Sheet(file.path, file.encoding, "targets"), [])


def _lines(file: TargetFile | TextFile) -> list[str]:
    return list(StringIO(_text(file.path, file.encoding), newline=""))


def _text(path: Path, encoding: str | None = None) -> str:
    try:
        return path.read_bytes().decode(encoding or "utf-8")
    except UnicodeError:
        raise InputError(
            f"{path} is no plain text, so only you can change it. Edit it there."
        ) from None


def _write(path: Path, content: bytes) -> None:
    """A link stays a link, and a file keeps its mode."""
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"you cannot write to {path}.")
    with replacing(path.resolve()) as scratch:
        scratch.write_bytes(content)
        if path.exists():
            shutil.copymode(path, scratch)
