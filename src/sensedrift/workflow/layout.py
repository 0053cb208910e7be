"""Where the workflow's own files are, and where a run keeps its files."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the Snakefile inside the package; a checkout has it at the top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]

# Relative to the run's directory.
DOWNLOADS = Path("downloads")
SNAKEMAKE = Path(".snakemake")
RESULTS = Path("results")
RECORD = RESULTS / "run.json"
REPEATED = RESULTS / "repeated_run.json"  # The record that the last repeat started from.
REPORT = RESULTS / "report" / "index.html"
COMPARISON = RESULTS / "compare.yaml"  # the config that `sensedrift compare` writes
LOCK = RESULTS / ".lock"
ADAPTERS = RESULTS / "adapters"
CACHE = RESULTS / "cache"
WORK = RESULTS / "work"
SETTINGS = WORK / "settings"
RECEIPTS = WORK / "receipts"
REPAIRED = WORK / "repaired.json"  # An input of the last jobs, renewed to make them run again.
ADOPTED = WORK / "adopted.json"  # The same for the first jobs, and so for all.
LOGS = RESULTS / "logs"
JOURNAL = LOGS / "journal"
PREVIEW = LOGS / "dry_run.txt"
SNAKEMAKE_LOG = LOGS / "snakemake.log"
