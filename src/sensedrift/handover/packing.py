"""Write a finished study into one zip."""

import re
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from sensedrift.api.runs import load
from sensedrift.errors import InputError
from sensedrift.files.sheets import Sheet
from sensedrift.gold.own_senses import bare_table
from sensedrift.handover.blanking import Blanker
from sensedrift.handover.places import Slot, slots
from sensedrift.layout import ARCHIVED, PLAN, RECORD, RESULTS, SEALED, WORK
from sensedrift.planning.plan import Plan
from sensedrift.planning.run_record import Places
from sensedrift.running import stages
from sensedrift.running.job import Job
from sensedrift.running.manifests import Checksums, Manifest, Work
from sensedrift.stored.files import replacing, sha256, write_json
from sensedrift.stored.shards import PUBLISHED, Folder
from sensedrift.stored.tsv import write_tsv

# What `sensedrift.load` reads in work/.
_OPENED = re.compile(r"(uses/(all)?|counted/|(vectors|senses|followed|described)/[^/]+/)\d+")
_QUOTING = ("tables", "report")  # Of the stages that publish, these alone quote the text.
_BLANK = "this is an archive, which has a number in place of each sentence."
_README = """This study was made with sensedrift {version}. Open results/report/index.html.

In Python, sensedrift.load(FOLDER) gives its tables, uses and vectors, and its method rescore()
computes the scores from those. To repeat it with your own copy of the corpus:

    sensedrift repeat ARCHIVE CORPUS
"""


def pack(root: Path, archive: Path, *, with_text: bool, tell: Callable[[str], None]) -> None:
    """Call it with the study's lock held. Nothing that a user saved among the results goes in."""
    record, work = load(root).record, Work(root)
    made = {
        output: own for output in work.leading_to([SEALED]) if (own := work.manifests.get(output))
    }
    if not (made and all(made[WORK / stage].named for stage in _QUOTING)):
        raise _outdated(root)
    with TemporaryDirectory() as name:
        copy = Path(name, "study")
        folders = _copy_work(root, copy, made, blanker := None if with_text else Blanker())
        if blanker and blanker.long_names:
            tell(
                f"Warning: {len(blanker.long_names):,} documents keep a long name, such as "
                f'"{min(blanker.long_names):.80}". If those quote the corpus, rename them first.'
            )
        for output in sorted(made.keys() - {SEALED}):
            published = root / output / PUBLISHED
            if output.name in _QUOTING:
                _perform(root, made[output], folders, out := Path(name, output.name), with_text)
                published = out / PUBLISHED
            if published.is_dir():
                shutil.copytree(published, copy / RESULTS, dirs_exist_ok=True)
        find, listed = Places(root / RECORD, record), Plan.read(root / PLAN).target_list
        # The record has the targets themselves.
        record["checksums"] = {
            n: own for n, own in record["checksums"].items() if find(n) != listed
        }
        _copy_inputs(record, find, copy, with_text, tell)
        write_json(record, copy / RECORD)
        write_json({"with_text": with_text}, copy / ARCHIVED)
        config = yaml.safe_dump(record["config"], sort_keys=False, allow_unicode=True)
        (copy / "config.yaml").write_text(config, "utf-8")
        (copy / "README.txt").write_text(_README.format(version=record["versions"]["sensedrift"]))
        with (
            replacing(archive) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as packed,
        ):
            for file in sorted(filter(Path.is_file, copy.rglob("*"))):
                packed.write(file, file.relative_to(copy))


def _copy_work(
    root: Path, copy: Path, made: dict[Path, Manifest], blanker: Blanker | None
) -> dict[Path, Folder]:
    """Each job's folder: the copy, where there is one."""
    folders = {output: own.folder(root / output) for output, own in made.items()}
    for output, manifest in sorted(made.items()):
        if not _OPENED.fullmatch(inside := output.relative_to(WORK).as_posix()):
            continue
        stage = inside.partition("/")[0]
        for name in (name for name in manifest.files if not name.startswith("entries/")):
            file, place = root / output / name, copy / output / name
            if not file.exists() or sha256(file) != manifest.files[name].checksum:
                raise InputError(f"{file} is damaged. Run it again.")
            place.parent.mkdir(parents=True, exist_ok=True)
            if blanker and stage in ("uses", "described", "counted"):
                blanker.copy(stage, file, place)
            else:
                shutil.copyfile(file, place)
        folders[output] = Folder(copy / output, Checksums().within(copy / output))
    return folders


def _perform(
    root: Path, manifest: Manifest, folders: dict[Path, Folder], out: Path, with_text: bool
) -> None:
    """Made anew from the copies, a table or a page cannot quote what those lack."""
    try:
        task = stages.thawed(root / manifest.settings)
    except (OSError, ValueError):
        raise _outdated(root) from None
    if task.stage == "report" and not with_text:
        warnings = [_BLANK, *dict(task.given)["warnings"]]
        task = replace(task, given=task.given.model_copy(update={"warnings": warnings}))
    inputs = {name: [folders[path] for path in own] for name, own in manifest.named.items()}
    stages.perform(task, Job(task, lambda _: None), out, inputs)


def _copy_inputs(
    record: dict[str, Any], find: Places, copy: Path, with_text: bool, tell: Callable[[str], None]
) -> None:
    """Golds, lists and adapters go along, and the record names the copies."""
    checksums = dict(record["checksums"])
    for number, slot in enumerate(list(filter(_is_small, slots(record["config"]))), 1):
        file = find(slot.path)
        if not file.is_file() or sha256(file) != checksums[slot.path]:
            raise InputError(f"{file} has changed since the run. Run it again.")
        (place := copy / "inputs" / str(number) / file.name).parent.mkdir(parents=True)
        if slot.keys[0] == "senses":
            table = bare_table(Sheet(file, slot.holder.pop("encoding"), "senses"))
            if not with_text and (examples := (table.pop("example") != "").sum()):
                tell(
                    f"Left out {examples} examples of {file.name}, which may quote the corpus. "
                    "A repeat's senses can differ."
                )
            write_tsv([table], place := place.with_suffix(".tsv"))
        else:
            shutil.copyfile(file, place)
        record["checksums"].pop(slot.path, None)
        slot.point_at(place.relative_to(copy).as_posix())
        record["checksums"][slot.path] = sha256(place)


def _is_small(slot: Slot) -> bool:
    of_a_model = slot.keys[0] == "models" and slot.keys[2:4] in [
        ("adapter",),
        ("train", "leave_out"),
    ]
    return of_a_model or slot.keys[0] in ("gold", "compounds", "pseudowords", "senses")


def _outdated(root: Path) -> InputError:
    return InputError(f"{root.resolve()} has no run of this version of sensedrift. Run it again.")
