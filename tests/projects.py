"""Small corpora and projects for the tests."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import yaml

from sensedrift.change.stored import SCORE_COLUMNS
from sensedrift.config.loading import load_config
from sensedrift.config.sources import Target
from sensedrift.engine import journal
from sensedrift.layout import OWN
from sensedrift.store.frames import typed
from sensedrift.study.planning.making import make_plan
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_corpus, read_ready_made, survey
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin
from sensedrift.text.sentences import collect, part_folders, write_parts
from sensedrift.uses.keys import write_index
from sensedrift.uses.search import find_uses

TESTS = Path(__file__).parent
TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"
BERT = {"kind": "transformer", "checkpoint": TINY_BERT, "layers": [1, 2]}
SVD = {"kind": "ppmi_svd", "dimensions": 6}
W2V = {"kind": "word2vec", "dimensions": 16, "epochs": 40}
SMALL = {
    "data": {"format": "table", "path": "texts.csv"},
    "periods": {"early": [1800, 1899], "late": [1950, 2020]},
    "targets": ["plant", "river", "teacher", "tree"],
    "planted": [{"host": "river", "donor": "teacher", "share": 0.5}],
    "uses_per_period": 20,
    "random_words": 0,
    "gold": {"mine": {"graded": "graded.txt"}},
    "models": {"bert": BERT | {"standardize": True}, "svd": SVD, "w2v": W2V},
    "compute": {"precision": "float32", "device": "cpu"},
}
HOSTILE = "<img src=x onerror=alert(1)> \"'></svg><script>alert(2)</script>"
WARM = {}  # The variables that send a run's processes to warm/server.py.
PERIODS = {"early": (1800, 1899), "late": (1950, 2020)}

TOPICS = {
    "garden": ["leaf", "root", "soil", "flower", "seed", "green", "grow", "blossom"],
    "factory": ["steel", "worker", "machine", "engine", "shift", "power", "wage", "coal"],
    "water": ["boat", "fish", "bridge", "flood", "shore", "swim", "wave", "deep"],
    "school": ["pupil", "lesson", "book", "exam", "desk", "learn", "read", "class"],
}
# Only "plant" changes its topic.
WORDS = {
    "plant": ("garden", "factory"),
    "river": ("water", "water"),
    "teacher": ("school", "school"),
    "tree": ("garden", "garden"),
    "hammer": ("factory", "factory"),
}


def documents(per_period=12, seed=0):
    """Rows of year, text and genre, in which each word has two sentences."""
    rng, rows = random.Random(seed), []
    for period, first_year in enumerate((1850, 1990)):
        for number in range(per_period):
            sentences = []
            for word, topics in [*WORDS.items()] * 2:
                a, b, c, d, e = rng.sample(TOPICS[topics[period]], 5)
                sentences.append(f"The {a} {b} {word}{rng.choice(['', 's'])}, {c} {d} and {e}.")
            genre = ("news", "fiction")[number % 2]
            rows.append({"year": first_year + number, "text": " ".join(sentences), "genre": genre})
    return rows


def with_copies():
    """Within it, a sample keeps the uses that repeat another."""
    return patch("sensedrift.uses.search.first_distinct", lambda uses, limit: (uses[:limit], 0))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_wug(folder, per_period=8):
    """The same words as Word Usage Graphs, whose gold senses are the topics."""
    rng, stats = random.Random(0), ["lemma\tgrouping\tchange_binary\tchange_graded"]
    (folder / "clusters" / "opt").mkdir(parents=True)
    for word, topics in WORDS.items():
        uses = ["lemma\tdate\tgrouping\tidentifier\tcontext\tindexes_target_token"]
        clusters = ["identifier\tcluster"]
        for period, topic in enumerate(topics):
            for number in range(per_period):
                a, b, c, d = rng.sample(TOPICS[topic], 4)
                left, name = f'"The {a} {b} ', f"{word}-{period}-{number}"
                span = f"{len(left)}:{len(left) + len(word)}"
                year = 1850 + 140 * period
                uses.append(
                    f"{word}_nn\t{year}\t{period + 1}\t{name}\t{left}{word} {c} {d}\t{span}"
                )
                clusters.append(f"{name}\t{list(TOPICS).index(topic) if number else -1}")
        (folder / "data" / f"{word}_nn").mkdir(parents=True)
        (folder / "data" / f"{word}_nn" / "uses.csv").write_text("\n".join(uses))
        (folder / "clusters" / "opt" / f"{word}_nn.csv").write_text("\n".join(clusters))
        changed = int(topics[0] != topics[1])
        stats.append(f"{word}_nn\t1_2\t{changed}\t{changed}.0")
    (folder / "stats").mkdir()
    (folder / "stats" / "stats_groupings.csv").write_text("\n".join(stats))
    return folder


def judge_wug(folder, per_period=8):
    """Every pair of uses gets a 4 if they share their topic, and else a 1."""
    for word, topics in WORDS.items():
        uses = [
            (f"{word}-{p}-{n}", topic) for p, topic in enumerate(topics) for n in range(per_period)
        ]
        rows = [f"{a}\t{b}\tme\t{1 + 3 * (x == y)}" for (a, x), (b, y) in combinations(uses, 2)]
        text = "\n".join(["identifier1\tidentifier2\tannotator\tjudgment", *rows])
        (folder / "data" / f"{word}_nn" / "judgments.csv").write_text(text)
    return folder


def scores_frame(rows):
    return typed(rows, SCORE_COLUMNS)


def stored(folder, parts):
    list(write_parts(parts, folder))
    return part_folders([folder])


def ingest_text(folder, text, language="en"):
    return stored(folder, collect(Language(language).sentences(text, Origin("doc"))))


def read_source(source, language="en"):
    return list(read_corpus(source, source_files(source, []), Language(language)))


def survey_of(source, language="en"):
    return survey(source, source_files(source, []), Language(language))


def ready_made(source, language="en"):
    return read_ready_made(source, source_files(source, []), Language(language))


def sentences_of(source, language="en"):
    parts = read_source(source, language)
    return [part.sentence(index) for part in parts for index in range(len(part.rows))]


def uses_in(parts, target, periods=None, per_period=1000, seed=0, language="en"):
    """In the order of the text. Undated text is in the period None."""
    target = Target.model_validate(target)
    periods, language = periods or {None: None}, Language(language)
    for part in parts:
        write_index(part, language.code)
    found = find_uses(parts, [target], periods, language, per_period=per_period, seed=seed)
    return sorted(
        dict(found)[target.name].uses, key=lambda u: (u.origin.document, int(u.id.split("#")[-1]))
    )


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def start_until(project, stage):
    """A run that has just begun a job of the stage."""
    reader = journal.Reader(project.folder)
    list(reader.news())
    run = project.start()
    wait_for(lambda: run.poll() is not None or any(e["stage"] == stage for e in reader.news()))
    assert run.poll() is None, run.stderr.read()
    return run


def small_project(folder, **changes):
    project = Project(folder, **json.loads(json.dumps(SMALL | changes)))
    write_csv(folder / "texts.csv", documents())
    write_files(folder, {"graded.txt": "plant\t1\nriver\t0.1\nteacher\t0.2\n"})
    return project


class Project:
    """A folder with a config, run as a user would run it."""

    warm = True  # False starts every process afresh, as for a user.
    prefix = ()  # of the command
    path = None  # a folder with more packages

    def __init__(self, folder, **config):
        self.folder, self.config = Path(folder), config
        self.folder.mkdir(exist_ok=True)

    def copy(self, folder, **changes):
        shutil.copytree(self.folder, folder)
        return Project(folder, **(json.loads(json.dumps(self.config)) | changes))

    def save(self):
        path = self.folder / "config.yaml"
        path.write_text(yaml.safe_dump(self.config, sort_keys=False), encoding="utf-8")
        return path

    def plan(self):
        (self.folder / OWN).mkdir(parents=True, exist_ok=True)
        return make_plan(load_config(self.save()), self.folder)

    def set(self, key, value):
        """Set a key such as `models.svd.window` or `targets.0.pos`."""
        *parents, last = key.split(".")
        place = self.config
        for step in parents:
            place = place[int(step)] if step.isdigit() else place.setdefault(step, {})
        place[last] = json.loads(json.dumps(value))

    def start(self, *options, program=("sensedrift", "run", "--cores", "1")):
        self.save()
        variables = os.environ | (WARM if self.warm else {})
        if self.path:
            variables["PYTHONPATH"] += f":{self.path}"
        return subprocess.Popen(
            [*self.prefix, Path(sys.executable).parent / program[0], *program[1:], *options],
            cwd=self.folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def call(self, *options, **program):
        process = self.start(*options, **program)
        try:
            stdout, stderr = process.communicate(timeout=900)
        finally:
            process.kill()
        return subprocess.CompletedProcess(options, process.returncode, stdout, stderr)

    def run(self, *options):
        result = self.call(*options)
        assert result.returncode == 0, result.stderr
        assert "UserWarning" not in result.stderr
        self.output = result.stderr + result.stdout
        return self

    def table(self, name):
        path = self.folder / "results" / f"{name}.tsv"
        return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""])

    @property
    def tables(self):
        """Every .tsv file's bytes."""
        results = self.folder / "results"
        files = [*results.glob("*.tsv"), *results.glob("experiments/*.tsv")]
        return {str(path.relative_to(results)): path.read_bytes() for path in files}

    @property
    def computed(self):
        """By stage, how much the last run did not find in the cache."""
        stages = self.record["stages"].items()
        counts = {name: s["targets_computed"] + s["corpus_wide_computed"] for name, s in stages}
        return {name: count for name, count in counts.items() if count}

    @property
    def record(self):
        return json.loads((self.folder / "results" / "run.json").read_text(encoding="utf-8"))

    def stage(self, name):
        return self.record["stages"][name]
