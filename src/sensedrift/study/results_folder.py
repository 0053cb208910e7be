"""Whose `results/` is, and which study it holds. Another study never replaces that one."""

import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple, Self, get_args

from sensedrift import layout
from sensedrift.config.experiments import Experiment
from sensedrift.config.loading import load_config
from sensedrift.errors import InputError
from sensedrift.layout import (
    ARCHIVED,
    COMPARISON,
    DEMO,
    EARLIER_USES,
    FORMER,
    LAST_RUN,
    OWN,
    RECORD,
    RESULTS,
    WORK,
)
from sensedrift.naming import digest
from sensedrift.senses.corrections.memory import remember
from sensedrift.store import cache
from sensedrift.store.files import recall_json, sha256, write_json
from sensedrift.store.publishing import Publisher, dated
from sensedrift.study.planning.plan import Plan

_STUDY = OWN / "study.json"
_ENDS = ("tsv", "html")
# What `sensedrift.load` reads in work/.
_OPENED = ("uses", "vectors", "senses", "followed", "described", "counted")


class Identity(NamedTuple):
    corpora: list[list[tuple[str, str]]]  # for each path of `data`, its files' names and contents
    demo: bool

    @classmethod
    def of(
        cls, data: dict[str, Any], checksums: dict[str, str], directory: Path, *, demo: bool
    ) -> Self:
        corpora = [
            [
                (digest(os.path.relpath(file, directory))[:12], checksum[:12])
                for file, checksum in checksums.items()
                if Path(file).is_relative_to(root)
            ]
            for root in filter(None, [data["path"], *data["paths"].values()])
        ]
        return cls(corpora or [[(data["format"], data["format"])]], demo)

    def continues(self, former: "Identity") -> bool:
        """Whether half of each corpus's files are still there, be they edited or moved."""
        marks = {mark for corpus in self.corpora for file in corpus for mark in file}
        return (former.demo or not self.demo) and all(
            2 * sum(not marks.isdisjoint(file) for file in corpus) >= len(corpus)
            for corpus in former.corpora
        )


def refuse_foreign(directory: Path) -> None:
    """That is a `results` which holds files, and none of ours. Or it is an archive's."""
    results = directory / RESULTS
    if (directory / ARCHIVED).exists():
        raise InputError(
            f"{directory.resolve()} is an unpacked archive, which a run would replace. Call "
            "`sensedrift repeat` on it from another folder."
        )
    if results.exists() and not (results.is_dir() and _is_ours(results)):
        raise InputError(
            f"{results.resolve()} is there already, and sensedrift did not make it. Nothing was "
            "changed. Rename it, or choose another folder with --directory."
        )


def _is_ours(results: Path) -> bool:
    """Format 1 has no mark of its own, so its files tell."""
    if (results / OWN.name).is_dir() or not any(results.glob("[!.]*")):
        return True
    signs = ("cache/checksums.json", "cache/survey/*.json", "work/settings/plan-*.json")
    return {"config", "stages"} <= recall_json(results / RECORD.name).keys() or any(
        recall_json(file) for sign in signs for file in results.glob(sign)
    )


def usual_configs(directory: Path, called_from: Path, overrides: dict[str, Any]) -> list[Path]:
    """Where no config is named: the user's, or else the demo, unless `overrides` have the data."""
    for folder in (directory, called_from):
        for file in sorted(folder.glob("[Cc]onfig.y*ml")):
            if file.suffix in (".yaml", ".yml") and file.resolve() != DEMO.resolve():
                return [file]
    if "data" in overrides:
        return []
    if (former := _stored(directory)) and not former.demo:
        known = next((f for f in (COMPARISON, RECORD, FORMER) if (directory / f).exists()), None)
        raise InputError(
            f"{directory / RESULTS} holds a study, which the demo would replace. "
            f"Name a config{f', such as {directory / known}' if known else ''}."
        )
    return [DEMO]


def begin(plan: Plan, publisher: Publisher) -> None:
    """Call it with the lock held, before anything in `results/` changes."""
    root, data = publisher.root, plan.config.data.model_dump()
    remember(root, plan.labels)
    _keep_earlier_uses(root)
    checksums = {str(file): plan.checksums[str(file)] for file in plan.files["data"]}
    study = Identity.of(data, checksums, root.resolve(), demo=plan.demo)
    if (former := _stored(root)) and not study.continues(former):
        _set_aside(publisher)
    elif not (root / _STUDY).exists():
        _upgrade(publisher)
    write_json(study._asdict(), root / _STUDY)


def _keep_earlier_uses(root: Path) -> None:
    """A page of release 0.2 may have left corrections in a browser, which have only those ids."""
    version = recall_json(root / RECORD).get("versions", {}).get("sensedrift", "")
    if version.startswith("0.2") and not (root / EARLIER_USES).exists():
        for pattern in "[0-9]*", "labelled*", "all*":
            for folder in (root / WORK / "uses").glob(pattern):
                shutil.copytree(folder, root / EARLIER_USES / folder.name, copy_function=cache.link)


def _stored(directory: Path) -> Identity | None:
    if study := recall_json(directory / _STUDY):
        return Identity(**study)
    if "config" not in (record := recall_json(directory / RECORD)):
        return None
    config, demo = record["config"], load_config([DEMO]).model_dump(mode="json")
    if "directory" not in record:  # Its paths are relative, and only that of format 1 says to what.
        return Identity([[("unknown", "unknown")]], demo=False)
    same = all(config[key] == demo[key] for key in ("data", "targets", "planted"))
    return Identity.of(config["data"], record["checksums"], Path(record["directory"]), demo=same)


def _set_aside(publisher: Publisher) -> None:
    """A config may name an adapter, so those stay."""
    root = publisher.root
    if found := [root / path for path in layout.STUDY_FILES if (root / path).exists()]:
        folder = _beside(root)
        if (root / COMPARISON).exists() and not publisher.foreign([COMPARISON]):
            (root / COMPARISON).unlink()  # An edited one may be the config of this very run.
        for path in found:
            shutil.move(path, folder)
        publisher.tell(f"{root / RESULTS} held another study. That is now in {folder.resolve()}.")


def _upgrade(publisher: Publisher) -> None:
    """A study of format 1 has no checksums to tell what was edited, so all of it is copied."""
    root = publisher.root
    if found := [root / path for path in layout.STUDY_FILES if (root / path).exists()]:
        folder = _beside(root)
        for path in found:
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, folder / path.name)
        kinds = [f"experiments/{name}*.{end}" for name in get_args(Experiment) for end in _ENDS]
        kinds += ["report/index.html", f"report/words/*-{'[0-9a-f]' * 10}.html"]
        ours = [*found, *(file for kind in kinds for file in (root / RESULTS).glob(kind))]
        ledger = {str(f.relative_to(root)): [sha256(f)] for f in ours if f.is_file()}
        publisher.enter(WORK / "format_1", ledger)
        publisher.tell(
            f"An earlier sensedrift made {root / RESULTS}, so all is computed anew. "
            f"That study is kept in {folder.resolve()}."
        )
    (root / LAST_RUN).unlink(missing_ok=True)  # The working files then count as damaged.


def _beside(root: Path) -> Path:
    """A folder with the study's working files. Beside `results/`, its relative paths hold."""
    folder = dated(root, f"{RESULTS}_")
    (folder / OWN.name).mkdir()
    for name in (name for name in _OPENED if (root / WORK / name).is_dir()):
        shutil.copytree(root / WORK / name, folder / WORK.name / name, copy_function=cache.link)
    if (root / COMPARISON).exists():
        shutil.copy2(root / COMPARISON, folder)
    return folder
