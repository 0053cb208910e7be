"""Pass a shard's uses through a model that another package adds."""

from functools import cache, partial
from pathlib import Path

from sensedrift.models.plugin import PluginModel
from sensedrift.models.vectors import vectors_table
from sensedrift.storage import read_label
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path) -> None:
    model = cache(partial(PluginModel, job.settings["name"], job.settings["arguments"]))
    for file in job.each(target_files(uses)):
        found = read_uses(file)
        ids, texts = [use.id for use in found], [use.view(job.settings["view"]) for use in found]
        if miss := job.miss(out / file.name, read_label(file), ids, texts):
            miss.fill(vectors_table(ids, model()(texts), "the model gave none"))


if __name__ == "__main__":
    run(main)
