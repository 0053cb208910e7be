"""Write a finished study into one zip."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import yaml

from sensedrift.cli.archives import contents, references, settings
from sensedrift.cli.archives.filtering import Filter
from sensedrift.cli.archives.index import LAYOUT, Index
from sensedrift.cli.archives.inputs import INPUTS, SmallInputs, copy_adapter, is_held
from sensedrift.cli.archives.numbering import Numbering
from sensedrift.cli.archives.places import as_source, slots, sources
from sensedrift.config.schema import Config
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.evaluation.experiments.running import Result
from sensedrift.layout import ADAPTERS, ARCHIVED, PLAN, RECORD, RESULTS, SEALED, WORK
from sensedrift.report.experiment_pages import render_experiment
from sensedrift.senses.corrections.stored import LABELS, PICKED, Labelled
from sensedrift.spelling import column_key
from sensedrift.store.cache import link
from sensedrift.store.files import replacing, sha256, write_json
from sensedrift.store.folders import PUBLISHED, Folder, Output
from sensedrift.store.manifests import Checksums, Work
from sensedrift.store.store import Store
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.run_record import SHIPPED, Places
from sensedrift.study.run import load
from sensedrift.study.stages import Task
from sensedrift.text.formats.entries import Contents
from sensedrift.text.language.text import Language
from sensedrift.uses.tables import Uses

Json = dict[str, Any]  # a dumped config, a part of one, or a record

_BLANK = "this is an archive, which has numbers in place of sentences and names."
_README = """This study was made with sensedrift {version}. Open results/report/index.html.

In Python, sensedrift.load(FOLDER) gives its tables, uses and vectors, and its method rescore()
computes the scores from those. To repeat it with your own copy of the corpus:

    sensedrift repeat ARCHIVE CORPUS
"""


def pack(root: Path, archive: Path, *, with_text: bool, keep: list[str]) -> list[str]:
    """Write the archive, and return what a repeat will lack. No run may change the study."""
    study, index = FinishedRun(root), Index(layout=LAYOUT, with_text=with_text)
    kept = settings.kept_keys(study.config, keep) if keep or not with_text else set()
    with TemporaryDirectory() as name:
        folder, scratch = Path(name, "archive"), Path(name, "scratch")
        config = study.config.model_dump()
        _write_inputs(study, config, folder, index)
        if with_text:
            record = _copy_whole(study, config, folder)
        else:
            record = _copy_listed(study, config, kept, folder, scratch, index)
        held = sorted(folder.glob(f"{INPUTS}/*/*"))
        record["checksums"] |= {file.relative_to(folder).as_posix(): sha256(file) for file in held}
        record["config"] = json.loads(json.dumps(config, default=Path.as_posix))
        _seal(folder, record, index)
        _zip(folder, archive)
    return index.left_out


class FinishedRun:
    """A finished run, with the jobs that led to its record."""

    def __init__(self, root: Path) -> None:
        self.root, self.run, work = root, load(root), Work(root)
        self.record, self.find = self.run.record, Places(root / RECORD, self.run.record)
        manifests = {output: work.manifest(output) for output in work.leading_to([SEALED])}
        self.jobs = {output: manifest for output, manifest in sorted(manifests.items()) if manifest}
        try:
            self.plan, self.config = Plan.read(root / PLAN), Config(**self.record["config"])
            sealed = dict(self.task(SEALED).given)
        except (OSError, ValueError, KeyError):
            raise self._outdated() from None
        checksums = {str(file.path): file.checksum for file in sealed["files"]}
        if (sealed["config"], checksums) != (self.plan.config, self.plan.checksums):
            raise self._outdated()

    def task(self, output: Path) -> Task:
        try:
            return Task.read(self.root / self.jobs[output].settings)
        except (OSError, ValueError, TypeError):
            raise self._outdated() from None

    def files(self, pattern: str) -> Iterator[tuple[Path, Path]]:
        """Give the files whose paths in work/ match, each with its path from the study's folder."""
        for output, manifest in self.jobs.items():
            for name, stamp in manifest.files.items():
                if re.fullmatch(pattern, (path := output / name).relative_to(WORK).as_posix()):
                    if not (file := self.root / path).exists() or sha256(file) != stamp.checksum:
                        raise InputError(f"{file} is damaged. Run it again.")
                    yield file, path

    def published(self, pattern: str) -> Iterator[tuple[Path, Path]]:
        """Match paths in results/ likewise. The files are the jobs' copies, which nobody edits."""
        for file, path in self.files(f".+?/{PUBLISHED}/{pattern}"):
            yield file, RESULTS / path.as_posix().partition(f"/{PUBLISHED}/")[2]

    def unchanged(self, file: Path) -> Path:
        """Check that one of the user's files is as the run read it."""
        if not file.is_file() or sha256(file) not in self.record["checksums"].values():
            raise InputError(f"{file} has changed since the run. Run it again.")
        return file

    def located(self, source: Json, needed_for: str) -> Source:
        """Locate a recorded source, and check that its files are still there and as they were."""
        paths = {period: self.find(path) for period, path in source["paths"].items()}
        path = source["path"] and self.find(source["path"])
        tables = source["catalogue"] and list(map(self.find, source["catalogue"]))
        here = as_source(source | {"path": path, "paths": paths, "catalogue": tables})
        if gone := [path for path in (*here.roots.values(), *(tables or ())) if not path.exists()]:
            raise InputError(
                f'{gone[0]} is needed to hide the names in "{needed_for}". Put it back, or let '
                f'them in with --keep "{needed_for}".'
            )
        held = Contents(here)
        for file in (*held.files, *held.catalogue.tables.values()):
            self.unchanged(file)
        return here

    def _outdated(self) -> InputError:
        return InputError(
            f"{self.root.resolve()} has no run of this version of sensedrift. Run it again."
        )


def _write_inputs(study: FinishedRun, config: Json, folder: Path, index: Index) -> None:
    @cache
    def fingerprints() -> dict[tuple[str, str], str]:
        files = study.files(rf"uses/(\d+|labelled\d+/{PICKED})/[^/]+\.parquet")
        labelled = (uses for file, _ in files if (uses := Uses(file)).name.target in labels)
        return {
            (uses.name.target, use.id): references.fingerprint(use)
            for uses in labelled
            for use in uses.read()
        }

    tables = (Labelled(file) for file, _ in study.files(rf"uses/labelled\d+/{LABELS}/[^/]+"))
    labels = {table.name.target: table.in_force() for table in tables}
    words = [*study.run.targets, *study.run.words("planted")]
    inputs = SmallInputs(
        study.plan, words, folder, labels, lambda *use: fingerprints()[use], index.with_text
    )
    inputs.write(config, lambda adapter: study.unchanged(study.find(adapter)))
    if inputs.examples_left_out:
        index.left_out.append(f"the examples in the tables of senses ({inputs.examples_left_out})")


def _copy_whole(study: FinishedRun, config: Json, folder: Path) -> Json:
    """Copy the results as they are, and return their record."""
    for file, path in [*study.files("|".join(contents.OPENED)), *study.published(".+")]:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / path)
    checksums = study.record["checksums"]
    large = {name: checksums[name] for name in _large_files(study, config)}
    return study.record | {"checksums": large}


def _copy_listed(
    study: FinishedRun, config: Json, kept: set[str], folder: Path, scratch: Path, index: Index
) -> Json:
    """Copy what `contents` lists, number the config's paths and values, and return the record."""
    for source in sources(config):
        if source["path"] or source["paths"]:  # Else it comes with sensedrift.
            _rank_values(study, source, kept)
        if source["date_pattern"] and column_key("date_pattern") not in kept:
            source["date_pattern"] = settings.masked_patterns(study.located(source, "date_pattern"))
    checksums = _number_files(study, config, folder, index)
    index.left_out += settings.drop_unlisted(study.config, config, kept)
    shown = Config(**config)
    numbering = Numbering(study.config, study.run.targets, kept)
    sieve = Filter(numbering, partial(_gold_name, study.config, shown))
    for place, listings in (folder, contents.OPENED), (scratch, contents.REPORTED):
        for pattern, listing in listings.items():
            for file, path in study.files(pattern):
                sieve.copy(file, place / path, listing)
    for file, path in study.published(f"{ADAPTERS.name}/.+"):
        copy_adapter(file, folder / path)
    _copy_tables(study, sieve, shown, folder, scratch)
    warnings = settings.listed_warnings(study.record["warnings"])
    public: Json = dict(study.plan) | {"config": shown, "warnings": [_BLANK, *warnings]}
    _remake(study, Plan.model_construct(**public), folder, scratch)
    record = sieve.value(study.record, contents.RECORD_FIELDS)
    return {"config": config, **record, "checksums": checksums, "warnings": warnings}


def _large_files(study: FinishedRun, config: Json) -> list[str]:
    """Of the recorded files, those for which the archive has no stand-in."""
    former = {slot.path for slot in slots(study.config.model_dump())}
    small = former - {slot.path for slot in slots(config)}
    listed = study.plan.target_list and study.plan.checksums[str(study.plan.target_list)]
    checksums = study.record["checksums"].items()
    return [name for name, checksum in checksums if name not in small and checksum != listed]


def _rank_values(study: FinishedRun, source: Json, kept: set[str]) -> None:
    """Number the values of a source's `where`. The study has only those, so the corpus is read."""
    language = Language(*study.config.language_settings)
    for column, values in source["where"].items():
        if column_key(column) not in kept:
            every = references.column_values(study.located(source, column), column, language)
            source["where"][column] = references.ranks_of(values, every)


def _number_files(study: FinishedRun, config: Json, folder: Path, index: Index) -> dict[str, str]:
    """Number the config's paths, and return the checksums under the new names."""
    files, checksums = _large_files(study, config), study.record["checksums"]
    outside = [slot for slot in slots(config) if not is_held(slot.path, folder)]
    roots = settings.number_paths(outside)
    names = settings.numbered_files(roots, files, study.find)
    sizes = {checksum: study.plan.sizes[path] for path, checksum in study.plan.checksums.items()}
    for root in roots:
        inside = {n: sizes[checksums[file]] for n, file in names.items() if n.split("/")[0] == root}
        index.landmarks |= sorted(inside.items(), key=lambda item: item[1])[-1:]
    for number, file in enumerate(sorted(set(files) - set(names.values())), 1):
        names[file if file.startswith(SHIPPED) else f"other/{number}"] = file
    return {name: checksums[file] for name, file in names.items()}


def _gold_name(config: Config, shown: Config, name: str) -> str:
    """Rename the data's own gold. A pair of periods may follow the data's name."""
    if name in config.gold or not f"{name} ".startswith(f"{config.data.name} "):
        return name
    return shown.data.name + name.removeprefix(config.data.name)


def _copy_tables(
    study: FinishedRun, sieve: Filter, shown: Config, folder: Path, scratch: Path
) -> None:
    """Copy the tables that cannot be made anew without the text, and the experiments' pages."""
    tables = {}
    for name, fields in contents.TABLES.items():
        for file, path in study.published(rf"{name}\.tsv"):
            tables[name] = sieve.table(file, fields)
            write_tsv([tables[name]], folder / path)
    for name in study.plan.experiments:
        if (stem := f"experiments/{name}") in tables:
            result = Result(tables[stem], tables.get(f"{stem}_by_pair"))
            page = Output(scratch / WORK / stem).published(f"{stem}.html")
            page.write_text(render_experiment(name, result, shown), "utf-8")
            shutil.copyfile(page, folder / RESULTS / f"{stem}.html")


def _remake(study: FinishedRun, public: Plan, folder: Path, scratch: Path) -> None:
    """Perform the last stages on the copies. A table or a page cannot quote what those lack."""

    def copy_of(output: Path) -> Folder:
        place = folder / output if (folder / output).is_dir() else scratch / output
        place.mkdir(parents=True, exist_ok=True)
        stamps, files = study.jobs[output].files, Checksums().folder(place).files
        named = {n: replace(f, known_name=stamps[n].name) for n, f in files.items() if n in stamps}
        return Folder(place, named)

    for pattern in contents.REMADE:
        for output in (output for output in study.jobs if output.match(f"{WORK}/{pattern}")):
            former = study.task(output)
            task = Task.of(former.stage, public, former.wildcards)
            named = study.jobs[output].named
            inputs = {name: list(map(copy_of, paths)) for name, paths in named.items()}
            for name, file in task.perform(Store(scratch), inputs, scratch / output).files.items():
                if not (scratch / output / name).exists():
                    link(file.path, scratch / output / name)
            if (made := scratch / output / PUBLISHED).exists():
                shutil.copytree(made, folder / RESULTS, dirs_exist_ok=True)


def _seal(folder: Path, record: Json, index: Index) -> None:
    write_json(record, folder / RECORD)
    config = yaml.safe_dump(record["config"], sort_keys=False, allow_unicode=True)
    (folder / "config.yaml").write_text(config, "utf-8")
    (folder / "README.txt").write_text(_README.format(version=record["versions"]["sensedrift"]))
    index.members = Checksums().within(folder)
    write_json(index.model_dump(), folder / ARCHIVED)


def _zip(folder: Path, archive: Path) -> None:
    with replacing(archive) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as packed:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            packed.write(file, file.relative_to(folder))
