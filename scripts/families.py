"""Choose each compound's relatives in each setting, and how many uses they get."""

from collections import Counter
from pathlib import Path

from sensedrift.config.compounds import Compounds
from sensedrift.config.sources import Target
from sensedrift.corpora.language import Language
from sensedrift.corpora.sentences import part_folders
from sensedrift.frames import read_frame
from sensedrift.naming import safe_name
from sensedrift.spelling import fold
from sensedrift.storage import read_table
from sensedrift.uses.families import closed_compounds, open_compounds
from sensedrift.uses.relatives import choose_relatives, write_relatives
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: list[Path], corpus: list[Path], lexicon: Path) -> None:
    study, periods = Compounds(**job.settings["study"]), dict(job.settings["periods"])
    compounds = [Target(**target) for target in job.settings["targets"]]
    files, sizes = {file.stem: file for file in target_files(*uses)}, {}
    for target in compounds:
        counts = Counter(
            read_table(files[safe_name(target.name)], ["period"])["period"].to_pylist()
        )
        names = zip(periods, job.settings["period_names"], strict=True)
        sizes[target.name] = {ours: counts[theirs] for ours, theirs in names}

    def build(folder: Path) -> None:
        language, least = Language(**job.settings["language"]), study.member_min_uses
        shared = {fold(word) for t in compounds for word in (t.modifier, t.head) if word}
        if language.code == "en":
            nouns = open_compounds(part_folders(corpus), periods, least, shared)
        else:
            lemmas = read_frame(lexicon / "lemmas.parquet")
            nouns = closed_compounds(lemmas, language, least, shared)
        write_relatives(choose_relatives(compounds, sizes, nouns, study), folder)

    job.folder(out, [*corpus, lexicon], build, sizes)


if __name__ == "__main__":
    run(main)
