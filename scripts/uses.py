"""Write the uses of a shard's targets and planted words."""

from pathlib import Path

from sensedrift.config.sources import Planted, Target, source_from
from sensedrift.corpora.language import Language
from sensedrift.corpora.reading import read_ready_made
from sensedrift.corpora.sentences import part_folders
from sensedrift.naming import safe_name
from sensedrift.uses.suppliers import FromCorpus, ReadyMade, ingredients, uses_of
from sensedrift.uses.tables import uses_table
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    sampling = {key: job.settings[key] for key in ("per_period", "seed")}
    periods = dict(job.settings["periods"])
    language = Language(**job.settings["language"])
    supplier: FromCorpus | ReadyMade
    if corpus:
        keys = [folder_key(folder) for folder in corpus]
        supplier = FromCorpus(part_folders(corpus), keys, periods, **sampling)
    else:
        source = source_from(job.options["key"], job.options["source"])
        files = list(map(Path, job.options["files"]))
        given = read_ready_made(source, files, language)
        supplier = ReadyMade(given, periods, **sampling)

    words: list[Target | Planted] = [Target(**target) for target in job.options["targets"]]
    words += [Planted(**planted) for planted in job.options["planted"]]
    misses = {}
    for word in words:
        label = {"target": word.name, "role": "planted" if isinstance(word, Planted) else "target"}
        content = [supplier.content(target) for target in ingredients(word)]
        if miss := job.miss(
            out / f"{safe_name(word.name)}.parquet", label, word.model_dump(), content
        ):
            misses[word.name] = miss
    for name, uses in uses_of([word for word in words if word.name in misses], supplier, language):
        misses[name].fill(uses_table(uses))
        job.report(f"{len(job.computed)} of {len(misses)} targets")


if __name__ == "__main__":
    run(main)
