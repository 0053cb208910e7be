"""Gather sense-labelled uses, and give each sense its goal."""

from pathlib import Path

from sensedrift.config.sources import source_from
from sensedrift.corpora.language import Language
from sensedrift.corpora.nltk_data import open_corpus
from sensedrift.corpora.reading import read_ready_made
from sensedrift.training.labels import divide, write_goals, write_labelled
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path) -> None:
    options = job.options

    def build(folder: Path) -> None:
        from sensedrift.models.goals import goal_vectors
        from sensedrift.models.transformer import Encoder  # Slow, so only at a miss.
        from sensedrift.training.semcor import example_uses, meanings_of, own_uses, semcor_uses

        wordnet, semcor = (open_corpus(n, Path(options["path"][n])) for n in ("wordnet", "semcor"))
        uses, own = [*semcor_uses(semcor, wordnet), *example_uses(wordnet)], []
        if options["source"]:
            source = source_from("train.uses", options["source"])
            files, language = (
                list(map(Path, options["files"])),
                Language(**job.settings["language"]),
            )
            own = list(own_uses(read_ready_made(source, files, language)))
        training, held_out = divide(uses, own, job.settings["left_out"])
        meanings = meanings_of(training + held_out, own, wordnet)
        definer = Encoder(options["folder"], device=options["device"], threads=job.threads)
        goals, centre = goal_vectors(list(meanings.values()), definer)
        write_labelled(training, folder / "training.parquet")
        write_labelled(held_out, folder / "held_out.parquet")
        write_goals(list(meanings), goals, centre, folder / "goals.parquet")

    job.folder(out, [], build)


if __name__ == "__main__":
    run(main)
