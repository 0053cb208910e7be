"""Where the workflow's own files are, and where a run keeps its files."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the Snakefile inside the package; a checkout has it at the top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]
DATASETS = PIPELINE / "resources" / "datasets.yaml"
NOTICE = PIPELINE / "NOTICE"  # WordNet's licence, which goes with its definitions
DEMO = PIPELINE / "config.yaml"

# Relative to the run's directory.
DOWNLOADS = Path("downloads")
SNAKEMAKE = Path(".snakemake")
RESULTS = Path("results")
RECORD = RESULTS / "run.json"  # Without it, the study is unfinished.
FORMER = RESULTS / "former_run.json"  # what it is called meanwhile
REPEATED = RESULTS / "repeated_run.json"  # The record that the last repeat started from.
REPORT = RESULTS / "report" / "index.html"
COMPARISON = RESULTS / "compare.yaml"  # the config that `sensedrift compare` writes
LOCK = RESULTS / ".lock"
ADAPTERS = RESULTS / "adapters"
KEPT = RESULTS / "kept"  # the user's files that were in the way
OWN = RESULTS / ".sensedrift"  # It marks the folder as ours.
ARCHIVED = OWN / "archive.json"
WRITTEN = OWN / "written"
QUOTES = OWN / "quotes"  # what the ids in the tables of senses meant
CACHE = RESULTS / "cache"
WORK = RESULTS / "work"
PLAN = WORK / "plan.json"
SETTINGS = WORK / "settings"
SEALED = WORK / "record"  # the folder of the last job, which all others lead to
LAST_RUN = WORK / "last_run.json"
LOGS = RESULTS / "logs"
JOURNAL = LOGS / "journal"
SNAKEMAKE_LOG = LOGS / "snakemake.log"

_TABLES = "scores ranking events senses sense_names shares timing evaluation discovery"
_TABLES += " models subsenses collocates metadata frequencies attestations corrections"
_TABLES += " audit precision agreement rivals rival_tests"
# All that belongs to one study. The record comes last, because it tells which study that is.
STUDY_FILES = [
    *(RESULTS / f"{name}.tsv" for name in _TABLES.split()),
    *(RESULTS / "downloads.json", RESULTS / "experiments", REPORT.parent, KEPT, FORMER, RECORD),
]


# Beside a config, these endings take the place of its own. An open study saves its edits there.
WORDS, SENSES, JUDGMENTS, RIVALS = ".words.tsv", ".senses.tsv", ".judgments.tsv", ".rivals.tsv"
EDITS = WORDS, SENSES, JUDGMENTS, RIVALS
