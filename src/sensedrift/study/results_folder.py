"""Whose `results/` is, and which study it holds. Another study never replaces that one."""

import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple, Self

from sensedrift import layout
from sensedrift.config.loading import load_config
from sensedrift.errors import InputError
from sensedrift.layout import ARCHIVED, COMPARISON, DEMO, FORMER, OWN, RECORD, RESULTS, WORK
from sensedrift.naming import digest
from sensedrift.senses.corrections.memory import remember
from sensedrift.store import cache, upgrades
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.publishing import Publisher, dated
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.run_record import maker, retrained

_STUDY = OWN / "study.json"
# What `sensedrift.load` reads in work/.
_OPENED = ("uses", "vectors", "senses", "followed", "described", "counted", "audited")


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
    """Refuse a `results` folder that holds only other people's files, or an archive's."""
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
    is_empty = not any(results.glob("[!.]*"))
    return (results / OWN.name).is_dir() or is_empty or upgrades.is_format_1(results)


def config_in(folder: Path) -> Path | None:
    files = (f for f in sorted(folder.glob("[Cc]onfig.y*ml")) if f.suffix in (".yaml", ".yml"))
    return next((file for file in files if file.resolve() != DEMO.resolve()), None)


def usual_configs(directory: Path, called_from: Path, overrides: dict[str, Any]) -> list[Path]:
    """Give the user's config, or else the demo's, unless `overrides` have the data."""
    if file := config_in(directory) or config_in(called_from):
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
    """Claim `results/` for this study. Call it with the lock held, before anything changes."""
    root, data = publisher.root, plan.config.data.model_dump()
    remember(root, plan.labels)
    upgrades.keep_uses_of_0_2(root)
    checksums = {str(file): plan.checksums[str(file)] for file in plan.files["data"]}
    study = Identity.of(data, checksums, root.resolve(), demo=plan.demo)
    if (former := _stored(root)) and not study.continues(former):
        _set_aside(publisher)
    elif not (root / _STUDY).exists():
        upgrades.keep_format_1(publisher, lambda: _beside(root))
    else:
        upgrades.announce_recomputation(publisher)
    for name in retrained(record := recall_json(root / RECORD), plan.checksums):
        publisher.tell(
            f"The shipped model {name} is new, so the vectors are computed anew, and senses and "
            f"scores may differ. The former results were made by {maker(record)}."
        )
    write_json(study._asdict(), root / _STUDY)


def _stored(directory: Path) -> Identity | None:
    if study := recall_json(directory / _STUDY):
        return Identity(**study)
    if "config" not in (record := recall_json(directory / RECORD)):
        return None
    config, demo = record["config"], load_config([DEMO]).model_dump(mode="json")
    if not (origin := upgrades.recorded_folder(record)):
        # Its paths are relative, to who knows what.
        return Identity([[("unknown", "unknown")]], demo=False)
    same = all(config[key] == demo[key] for key in ("data", "targets", "planted"))
    return Identity.of(config["data"], record["checksums"], origin, demo=same)


def _set_aside(publisher: Publisher) -> None:
    """Move a study out of the way. A config may name an adapter, so those stay."""
    root = publisher.root
    if paths := [root / path for path in layout.STUDY_FILES if (root / path).exists()]:
        folder = _beside(root)
        if (root / COMPARISON).exists() and not publisher.foreign([COMPARISON]):
            (root / COMPARISON).unlink()  # An edited one may be the config of this very run.
        for path in paths:
            shutil.move(path, folder)
        publisher.tell(f"{root / RESULTS} held another study. That is now in {folder.resolve()}.")


def _beside(root: Path) -> Path:
    """Copy the study's working files to a folder beside `results/`, where relative paths hold."""
    folder = dated(root, f"{RESULTS}_")
    (folder / OWN.name).mkdir()
    for name in (name for name in _OPENED if (root / WORK / name).is_dir()):
        shutil.copytree(root / WORK / name, folder / WORK.name / name, copy_function=cache.link)
    if (root / COMPARISON).exists():
        shutil.copy2(root / COMPARISON, folder)
    return folder
