"""Record the data sets and models that were fetched."""

from pathlib import Path

from sensedrift.store.files import write_json
from sensedrift.store.folders import Output
from sensedrift.store.settings import Settings
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.run_record import public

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
    checkpoints = plan.all_checkpoints.items()
    models = {name: c.model_dump(include={"name", "revision"}) for name, c in checkpoints}
    return Given(datasets=datasets, models=models)


def main(given: Given, out: Output) -> None:
    datasets = [public(entry | {"path": Path(entry["path"])}, Path()) for entry in given.datasets]
    write_json({"datasets": datasets, "models": given.models}, out.published("downloads.json"))
