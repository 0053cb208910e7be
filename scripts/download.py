"""Record the data sets and models that were fetched."""

from pathlib import Path

from sensedrift.storage import write_json
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path) -> None:
    write_json(job.settings, out)


if __name__ == "__main__":
    run(main)
