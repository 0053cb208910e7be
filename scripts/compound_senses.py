"""Cluster the uses of all compounds together, with their relatives in one setting."""

from pathlib import Path

from sensedrift.models.vectors import UseVectors
from sensedrift.store.files import write_table
from sensedrift.store.folders import Folder, Role
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.uses.tables import Uses


class Grid(Settings):
    senses: tuple[int, int]
    max_items: int
    seed: int


class Given(Settings):
    grid: Grid
    setting: str


def title(plan: Plan, model: str, setting: str) -> str:
    return f"Clustering all compounds in the setting {setting}"


def settings(plan: Plan, model: str, setting: str) -> Given:
    assert plan.config.compounds
    return Given(grid=Grid.pick(plan.config.compounds, seed=plan.config.seed), setting=setting)


def main(store: Store, given: Given, words: list[Word]) -> Folder:
    files = [(w.sample, w.embedded) for w in words if w.name.role in (Role.TARGET, given.setting)]
    return store.folder(build, store, given.grid, files)


def build(folder: Path, store: Store, grid: Grid, words: list[tuple[Uses, UseVectors]]) -> None:
    from sensedrift.senses.joint import Items, joint_senses

    items = [
        Items(
            uses.name.target if uses.name.role == Role.TARGET else None,
            uses.table(["use_id", "ratings"]),
            vectors.read(),
        )
        for uses, vectors in words
    ]
    table, details = joint_senses(items, **dict(grid), progress=store.report)
    write_table(table, folder / "senses.parquet", **details)
