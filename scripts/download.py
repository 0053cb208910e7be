"""Record the data sets and models that were fetched."""

from pathlib import Path

from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.planning.run_record import public
from sensedrift.running.job import Job
from sensedrift.stored.files import write_json
from sensedrift.stored.shards import Output

TITLE = "Recording the downloads"


class Given(Settings):
    datasets: list[dict[str, str]]
    models: dict[str, dict[str, str]]


def settings(plan: Plan) -> Given:
    datasets = [
        {
            "dataset": source.dataset,
            "version": str(source.version),
            "url": str(source.url),
            "path": str(source.path),
            "sha256": plan.checksums[str(source.path)],
        }
        for source in plan.config.sources
        if source.dataset
    ]
    models = {
        name: {"name": own.name, "revision": own.revision}
        for name, own in plan.all_checkpoints.items()
    }
    return Given(datasets=datasets, models=models)


def main(job: Job, given: Given, out: Output) -> None:
    datasets = [public(own | {"path": Path(own["path"])}, Path()) for own in given.datasets]
    write_json({"datasets": datasets, "models": given.models}, out.published("downloads.json"))
