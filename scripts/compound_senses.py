"""Cluster the uses of all compounds together, with their relatives in one setting."""

from pathlib import Path

from sensedrift.models.vectors import read_vectors
from sensedrift.storage import read_label, read_table
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: list[Path], vectors: list[Path]) -> None:
    setting, vector_files = job.options["setting"], {f.name: f for f in target_files(*vectors)}
    files = [f for f in target_files(*uses) if read_label(f)["role"] in ("target", setting)]
    keys = [read_label(f)["key"] for file in files for f in (file, vector_files[file.name])]
    if miss := job.miss(out / "senses.parquet", {"target": "", "role": "sample"}, keys):
        from sensedrift.clustering.joint import Items, joint_senses  # Slow, so only at a miss.

        words = [
            Items(
                label["target"] if (label := read_label(file))["role"] == "target" else None,
                read_table(file, ["use_id", "ratings"]),
                read_vectors(vector_files[file.name]),
            )
            for file in files
        ]
        table, details = joint_senses(words, **job.settings, progress=job.report)
        miss.fill(table, **details)


if __name__ == "__main__":
    run(main)
