"""Run the presets of the two papers, with small public texts in place of their licensed corpora.

It needs Debian's dict-gcide, and NLTK's abc, gutenberg, movie_reviews, reuters and word2vec_sample
in NLTK_DATA. A run that was stopped goes on.
Usage: papers.py FOLDER DATA [thesis | threshold | compounds_de | compounds_en]...
"""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from sensedrift.cli.configs import PRESETS
from sensedrift.config.loading import merged, read_config

Config = dict[str, Any]


def ccoha(data: Path) -> Config:
    return {"format": "text", "lines": "sentences", "path": str(data / "ccoha_sentences")}


def thesis(folder: Path, data: Path) -> Config:
    nltk, reference = Path(os.environ["NLTK_DATA"]), folder.parent / "reference"
    reference.mkdir(parents=True, exist_ok=True)
    dictionary = gzip.decompress(Path("/usr/share/dictd/gcide.dict.dz").read_bytes())
    (reference / "gcide.txt").write_text(dictionary.decode("latin-1"), "utf-8")
    for name in "abc", "gutenberg", "movie_reviews", "reuters":
        files = sorted(filter(Path.is_file, (nltk / "corpora" / name).rglob("*")))
        texts = (f.read_bytes() for f in files if f.name not in ("README", "cats.txt", "stopwords"))
        (reference / f"{name}.txt").write_text(b"\n\n".join(texts).decode("latin-1"), "utf-8")
    vectors = {"path": str(nltk / "models/word2vec_sample/pruned.word2vec.txt")}
    truth = data / "semeval2020_eng_sample/truth"
    return merged(
        read_config(PRESETS["thesis"]),
        {
            "data": {"path": str(data / "dwug_en")},
            "corpus": ccoha(data),
            "reference": {"format": "text", "path": str(reference)},
            "gold": {
                "semeval": {task: str(truth / f"{task}.txt") for task in ("graded", "binary")}
            },
            "models": {"w2v_token": vectors, "w2v_lemma": vectors},
            "random_words": 25,
            "pseudowords": {"min_uses": 30, "max_uses": 100},
        },
    )


def threshold(folder: Path, data: Path) -> Config:
    """BERT on tokens, with as many random words as the thesis has."""
    config = thesis(folder, data)
    kept = {key: config[key] for key in ("language", "data", "corpus", "gold", "change")}
    sizes = {"random_words": 300, "uses_per_period": 25, "experiments": ["binary_change"]}
    return kept | sizes | {"models": {"bert_token": config["models"]["bert_token"]}}


def compounds_de(_: Path, data: Path) -> Config:
    """The novels end in 1920, so their two halves only stand in for the periods."""
    config = read_config(PRESETS["compounds_de"])
    novels = {"format": "text", "path": str(data / "eltec_deu/texts")}
    changes = {
        "data": {"format": "wug", "path": str(data / "dwug_de_compounds")},
        "corpus": novels | {"periods": {"early": [1840, 1859], "late": [1900, 1920]}},
        "reference": novels,
        "models": {"bert": {"adapt": {"steps": 30}}},
        "compounds": {"max_items": 6000, "member_min_uses": 2, "family_min_members": 1},
    }
    return merged(_for_ready_made_uses(config), changes)


def compounds_en(_: Path, data: Path) -> Config:
    config = read_config(PRESETS["compounds_en"])
    del config["models"]["bert"]["adapt"]
    changes = {
        "data": {"format": "uses", "path": str(data / "compounds/astitch_uses_en.tsv")},
        "reference": ccoha(data),
        "compounds": {"settings": ["compounds"]},
        "experiments": ["sense_clustering"],
    }
    return merged(_for_ready_made_uses(config), changes)


def _for_ready_made_uses(config: Config) -> Config:
    return {key: config[key] for key in config.keys() - {"periods", "targets", "uses_per_period"}}


def main(folder: str, data: str, *names: str) -> None:
    parts = {part.__name__: part for part in (thesis, threshold, compounds_de, compounds_en)}
    for name in names or parts:
        (study := Path(folder, name).absolute()).mkdir(parents=True, exist_ok=True)
        config = parts[name](study, Path(data).absolute())
        (study / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False), "utf-8")
        subprocess.run([Path(sys.executable).with_name("sensedrift"), "run"], cwd=study, check=True)
        print(f"{name}: the tables are in {study / 'results'}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
