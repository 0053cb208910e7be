"""All that is known of the studies that earlier releases stored."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from sensedrift.layout import LAST_RUN, OWN, RECORD, RESULTS, SEALED, STUDY_FILES, WORK
from sensedrift.store.cache import link
from sensedrift.store.files import recall_json, sha256
from sensedrift.store.publishing import Publisher

FORMER_ENTRIES = "*/??/*"  # where format 1 has them in its cache
EARLIER_USES = OWN / "uses_0.2"  # what the ids meant on the pages of that release
_EXPERIMENTS = """pseudowords sense_clustering graded_change binary_change thresholds influences
layers gold_senses plots ratings adaptation compounds"""


def is_format_1(results: Path) -> bool:
    """Whether a study has format 1. Its files tell, since it has no mark of its own."""
    signs = ("cache/checksums.json", "cache/survey/*.json", "work/settings/plan-*.json")
    return {"config", "stages"} <= recall_json(results / RECORD.name).keys() or any(
        recall_json(file) for sign in signs for file in results.glob(sign)
    )


def recorded_folder(record: dict[str, Any]) -> Path | None:
    """Give the run's folder. Only format 1 records that, and its paths are absolute."""
    return Path(record["directory"]) if record.get("directory") else None


def with_later_columns(sense: dict[str, Any]) -> dict[str, Any]:
    """Fill in what a described sense of format 1 or 2 lacks."""
    lists: dict[str, Any] = {
        name: [] for name in ("collocates", "subsenses", "picked", "near_words")
    }
    return {"name": None, "unknown": False, "set_aside": None} | lists | sense


def with_later_use_columns(uses: pa.Table) -> pa.Table:
    """Fill in the citations and the neighbouring sentences, which release 0.2 did not store."""
    for name in "citation", "before", "after":
        if name not in uses.column_names:
            uses = uses.append_column(name, pa.repeat("", len(uses)))
        elif uses[name].null_count:
            at = uses.column_names.index(name)
            uses = uses.set_column(at, name, uses[name].fill_null(""))
    return uses


def with_later_guesses(counted: pa.Table) -> pa.Table:
    """Fill in the occurrences' guesses, which format 2 did not tell from their senses."""
    has = "guess" in counted.column_names
    return counted if has else counted.append_column("guess", counted["sense"])


def with_later_sizes(text: pa.Table) -> pa.Table:
    """Leave empty the periods and the documents beside the tokens, which format 2 lacks."""
    for name, kind in ("period", pa.string()), ("documents", pa.int64()):
        if name not in text.column_names:
            text = text.append_column(name, pa.nulls(len(text), kind))
    return text


def keep_format_1(publisher: Publisher, new_folder: Callable[[], Path]) -> None:
    """Copy all of a study of format 1, which has no checksums to tell what was edited."""
    root = publisher.root
    if present := [root / path for path in STUDY_FILES if (root / path).exists()]:
        folder = new_folder()
        for path in present:
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, folder / path.name)
        ends = "tsv", "html"
        patterns = [f"experiments/{name}*.{end}" for name in _EXPERIMENTS.split() for end in ends]
        patterns += ["report/index.html", f"report/words/*-{'[0-9a-f]' * 10}.html"]
        ours = [*present, *(file for name in patterns for file in (root / RESULTS).glob(name))]
        ledger = {str(f.relative_to(root)): [sha256(f)] for f in ours if f.is_file()}
        publisher.enter(WORK / "format_1", ledger)
        publisher.tell(
            f"An earlier sensedrift made {root / RESULTS}, so all is computed anew. "
            f"That study is kept in {folder.resolve()}."
        )
    (root / LAST_RUN).unlink(missing_ok=True)  # The working files then count as damaged.


def keep_uses_of_0_2(root: Path) -> None:
    """Keep the uses of release 0.2, for corrections left in a browser, which have only ids."""
    version = recall_json(root / RECORD).get("versions", {}).get("sensedrift", "")
    if version.startswith("0.2") and not (root / EARLIER_USES).exists():
        for pattern in "[0-9]*", "labelled*", "all*":
            for folder in (root / WORK / "uses").glob(pattern):
                shutil.copytree(folder, root / EARLIER_USES / folder.name, copy_function=link)


def announce_recomputation(publisher: Publisher) -> None:
    """Say that the cache is void, where the jobs' folders are still Snakemake's own outputs."""
    if (publisher.root / SEALED / ".snakemake_timestamp").exists():
        publisher.tell(
            f"An earlier sensedrift made {publisher.root / RESULTS}, so all is computed anew, "
            "once. Afterwards, `sensedrift clean` frees the former cache."
        )
