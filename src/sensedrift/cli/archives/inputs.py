"""The small inputs that go along, written anew from what the run read in them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from safetensors.numpy import load_file

from sensedrift.audit.judgments import COLUMNS as JUDGMENT_COLUMNS
from sensedrift.audit.judgments import OTHER, UNCLEAR
from sensedrift.models.adapters import Release, read_card, write_adapter
from sensedrift.senses.corrections.labels import COLUMNS, VERSION, Act, Label
from sensedrift.spelling import fold, match_names
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan

INPUTS = Path("inputs")
_COMMIT = re.compile("[0-9a-f]{40}")


@dataclass
class SmallInputs:
    """A writer of inputs without the user's comments, further columns or file names."""

    plan: Plan
    words: Collection[str]  # that were studied
    folder: Path  # the archive's
    labels: dict[str, list[Label]]  # those in force, by word
    fingerprint: Callable[[str, str], str]  # from a word and a use's id
    with_text: bool
    examples_left_out: int = 0
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def write(self, config: dict[str, Any], adapter_at: Callable[[Path], Path]) -> None:
        """Write the inputs, and point the `config` at them."""
        for gold in self.plan.golds:
            if files := config["gold"].get(gold.name):
                tasks = {"graded": gold.graded, "binary": gold.binary}
                files |= {t: self._gold(values) for t, values in tasks.items() if files[t]}
                files["encoding"] = None
        labels = [row for word in self.words for row in self._labels(word)]
        config["senses"] = [{"path": self._table("senses", labels, COLUMNS)}] if labels else []
        rows = [row for word in self.words for row in self._judgments(word)]
        table = [{"path": self._table("judgments", rows, JUDGMENT_COLUMNS)}] if rows else []
        config["judgments"] = table
        if (pseudowords := config["pseudowords"]) and pseudowords["path"]:
            pairs = self._table("pairs", self.plan.pairs, ["word1", "word2", "pos"])
            pseudowords |= {"path": pairs, "encoding": None}
        if compounds := config["compounds"]:
            ratings = self.plan.compositionality.items()
            rated = [(name, *map(repr, values)) for name, values in ratings]
            columns = ["compound_lemma", "compositionality", "avgModifier", "avgHead"]
            files = [self._table("ratings", rated, columns)] if rated else []
            compounds |= {"compositionality": files, "encoding": None}
        for name, model in config["models"].items():
            if (train := model.get("train")) and train["leave_out"]:
                words = self.plan.sense_models[name].left_out
                train["leave_out"] = [{"path": self._table("left_out", words, ["target"])}]
            if model.get("adapter"):
                place = self._place("adapter.safetensors")
                copy_adapter(adapter_at(model["adapter"]), self.folder / place)
                model["adapter"] = place

    def _gold(self, values: dict[str, float]) -> Path:
        """Write a gold file. Of the words that were not studied, only their number counts."""
        studied = set(match_names(self.words, values).values())
        rows = [
            (word if word in studied else f"(word {number})", repr(value))
            for number, (word, value) in enumerate(values.items(), 1)
        ]
        place = self._place("gold.tsv")
        pd.DataFrame(rows).to_csv(self.folder / place, sep="\t", header=False, index=False)
        return place

    def _labels(self, word: str) -> Iterator[dict[str, str]]:
        """The acts that hold, as a page would save them. The tables' names are numbered."""
        tables = defaultdict[str, int](count(1).__next__)
        for label in self.labels.get(word, []):
            if label.act == Act.EXAMPLE and not self.with_text:
                self.examples_left_out += 1
                continue
            if label.is_use and not self.with_text:
                label = label._replace(text=self.fingerprint(word, label.id), quote=None)
            label = label._replace(was="", table=label.table and f"table {tables[label.table]}")
            yield label.cells() | {"target": word, "act_version": str(VERSION)}

    def _judgments(self, word: str) -> Iterator[dict[str, str]]:
        """The annotators have the results' numbers. What is no sense's name may be a comment."""
        names = {"", OTHER, UNCLEAR, *(fold(label.sense) for label in self.labels.get(word, []))}
        for judgment in self.plan.judgments.get(word, []):
            number = 1 + self.plan.annotators.index(judgment.annotator)
            answer = judgment.answer if fold(judgment.answer) in names else "(no choice)"
            yield judgment._replace(annotator=f"annotator {number}", answer=answer).cells()

    def _table(self, name: str, rows: Any, columns: list[str]) -> Path:
        place = self._place(f"{name}.tsv")
        table = pd.DataFrame(rows, columns=columns)
        if name in (
            "senses",
            "judgments",
        ):  # Only their readers take off the guard against formulas.
            write_tsv([table.astype("str")], self.folder / place)
        else:
            table.to_csv(self.folder / place, sep="\t", index=False)
        return place

    def _place(self, name: str) -> Path:
        place = INPUTS / str(next(self._numbers)) / name
        (self.folder / place).parent.mkdir(parents=True)
        return place


def is_held(path: str, folder: Path) -> bool:
    """Whether a config's path names one of the inputs of the archive in the folder."""
    return path.startswith(f"{INPUTS}/") and (folder / path).is_file()


def copy_adapter(file: Path, place: Path) -> None:
    """Copy an adapter without the names of the folders that held its models."""
    card = read_card(file)
    local = {
        key: Release(checkpoint="(a local model)", revision=release.revision)
        for key, release in {"base": card.base, "definer": card.definer}.items()
        if not _COMMIT.fullmatch(release.revision)
    }
    place.parent.mkdir(parents=True, exist_ok=True)
    write_adapter(load_file(file), card.model_copy(update=local), place)
