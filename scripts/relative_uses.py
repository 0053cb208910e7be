"""Write the uses of the relatives of a shard's compounds."""

from pathlib import Path

from sensedrift.corpora.language import Language
from sensedrift.corpora.sentences import part_folders
from sensedrift.naming import safe_name
from sensedrift.uses.relatives import read_relatives, relative_uses
from sensedrift.uses.tables import uses_table
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import shard_of


def main(job: Job, out: Path, corpus: list[Path], families: Path) -> None:
    keys, wanted, misses = [folder_key(folder) for folder in corpus], [], []
    for relatives in read_relatives(families):
        label = {"target": relatives.name, "role": relatives.setting}
        file = out / f"{safe_name(relatives.name)}.parquet"
        mine = shard_of(relatives.compound.name, job.options["shards"]) == job.options["shard"]
        if mine and (miss := job.miss(file, label, keys, relatives)):
            wanted.append(relatives)
            misses.append(miss)
    periods = dict(job.settings["periods"])
    names = dict(zip(periods, job.settings["period_names"], strict=True))
    language = Language(**job.settings["language"])
    found = relative_uses(wanted, part_folders(corpus), periods, language, job.settings["seed"])
    for miss, uses in zip(job.each(misses), found, strict=True):
        miss.fill(uses_table([use.in_period(names[use.period]) for use in uses]))


if __name__ == "__main__":
    run(main)
