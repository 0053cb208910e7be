"""Where the workflow's own files are, and where a run keeps its files."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the Snakefile inside the package; a checkout has it at the top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]

# Relative to the run's directory.
DOWNLOADS = Path("downloads")
RESULTS = Path("results")
CACHE = RESULTS / "cache"
WORK = RESULTS / "work"
SETTINGS = WORK / "settings"
LOGS = RESULTS / "logs"
JOURNAL = LOGS / "journal"
