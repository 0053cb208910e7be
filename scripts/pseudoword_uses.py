"""Write the uses of a shard of pseudowords."""

from pathlib import Path

from sensedrift.corpora.language import Language
from sensedrift.corpora.records import Pair
from sensedrift.corpora.sentences import part_folders
from sensedrift.frames import read_frame
from sensedrift.naming import safe_name
from sensedrift.uses.lexicon import content_words, matched_pairs
from sensedrift.uses.pseudowords import pseudoword_uses
from sensedrift.uses.tables import uses_table
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import shard_of


def main(job: Job, out: Path, corpus: list[Path], lexicon: Path) -> None:
    options, language = job.options, Language(**job.settings["language"])
    limits = {key: job.settings[key] for key in ("min_uses", "seed")}
    lemmas = read_frame(lexicon / "lemmas.parquet")
    pairs = [Pair(*pair) for pair in options["pairs"]] or matched_pairs(
        content_words(lemmas, language.code), count=options["count"], **limits
    )
    tagged = (lemmas["pos"] != "").mean() > 0.1  # SemEval tags its targets alone.
    keys, misses = [folder_key(folder) for folder in corpus], {}
    for pair in (pair if tagged else pair._replace(pos="") for pair in pairs):
        label = {"target": pair.name, "role": "pseudoword"}
        mine = shard_of(pair.name, options["shards"]) == options["shard"]
        if mine and (miss := job.miss(out / f"{safe_name(pair.name)}.parquet", label, keys, pair)):
            misses[pair] = miss
    periods, max_uses = dict(job.settings["periods"]), job.settings["max_uses"]
    for pair, uses, note in pseudoword_uses(
        list(misses), part_folders(corpus), periods, language, max_uses=max_uses, **limits
    ):
        misses[pair].fill(uses_table(uses), note=note)
        job.report(f"{len(job.computed)} of {len(misses)} pairs")


if __name__ == "__main__":
    run(main)
