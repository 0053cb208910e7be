"""A study's edits, as changes to its config, its list of targets and a table of senses."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from sensedrift.config.loading import load_config, parsed
from sensedrift.config.rewriting import with_value
from sensedrift.config.sources import Target, TargetFile
from sensedrift.errors import InputError, suggestion
from sensedrift.senses.corrections.labels import Act, Quote
from sensedrift.senses.corrections.tables import TYPED
from sensedrift.spelling import tidy
from sensedrift.store.files import replacing
from sensedrift.store.tsv import header_line, read_tsv, tsv_lines
from sensedrift.study.planning.plan import Plan
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import read_targets
from sensedrift.text.records import Use

_LABELS = "study_labels"  # the table that takes them, with a number if that name is taken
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
        lines = _text(given.path, given.encoding).splitlines(keepends=True)
        newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
        lines[-1] = lines[-1].rstrip("\r\n") + newline
        rows = (
            f"{separator * cells}{target.name}{newline}"
            for cells in range(9)
            for separator in "\t,;"
        )
        return _list_edits(given, ([*lines, row] for row in rows), [*_read_list(given), target])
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
        lines = _text(given.path, given.encoding).splitlines(keepends=True)
        drafts = (lines[:n] + lines[n + 1 :] for n, line in enumerate(lines) if name in tidy(line))
        return _list_edits(given, drafts, [t for t in _read_list(given) if t.name != name])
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
            {name: " ".join(cell.split()) for name, cell in zip(_COLUMNS, cells, strict=True)}
        )
    return rows


def with_labels(
    config: Path, plan: Plan, target: str, ids: Collection[str], rows: list[dict[str, str]]
) -> Edits:
    """Put the `rows` in the place of any that our table has for these ids."""
    edits, named = {}, [file.path for file in plan.config.senses]
    if path := next((path for path in named[::-1] if path.name.startswith(_LABELS)), None):
        table = read_tsv(path, {})
        if lacking := [name for name in ("target", "use_id") if name not in table]:
            raise InputError(
                f"{path} has lost its column {lacking[0]}, or its tabs. Mend it, or rename it."
            )
    else:
        names = (f"{_LABELS}{f'_{number}' * (number > 1)}.tsv" for number in count(1))
        path = next(path for name in names if not (path := config.with_name(name)).exists())
        table, given = pd.DataFrame(columns=_COLUMNS), parsed(text := _text(config)).get("senses")
        tables = given if isinstance(given, list) else [given] * (given not in (None, "null", "~"))
        edits[config] = with_value(text, "senses", [*tables, path.name], config).encode()
    former = table["use_id"][table["target"] == target]
    if unknown := set(ids) - set(former) - {row["use_id"] for row in rows}:
        raise InputError(f'{path.name} has no label of "{min(unknown)}" to take back.')
    kept = table.drop(former.index[former.isin(list(ids))]).to_dict("records")
    columns = dict.fromkeys([*table, *_COLUMNS], "str")
    return {path: (header_line(columns) + tsv_lines([*kept, *rows], columns)).encode()} | edits


def _items(text: str, given: list[Target], plan: Plan) -> list[Any]:
    """Give the config's targets as they are written. Where it lists none, they are the data's."""
    return list(parsed(text)["targets"]) if given else [target.name for target in plan.targets]


def _list_edits(file: TargetFile, drafts: Iterable[list[str]], wanted: list[Target]) -> Edits:
    """Take the first draft of a list's lines that is read as the `wanted` targets."""
    with TemporaryDirectory() as folder:
        trial = file.model_copy(update={"path": Path(folder, file.path.name)})
        for lines in drafts:
            with suppress(InputError, UnicodeError):
                trial.path.write_bytes(content := "".join(lines).encode(file.encoding or "utf-8"))
                if _read_list(trial) == wanted:
                    return {file.path: content}
    raise InputError(f"{file.path}: this change is more than a line with a word. Make it there.")


def _read_list(file: TargetFile) -> list[Target]:
    return read_targets(Sheet(file.path, file.encoding, "targets"), [])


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
