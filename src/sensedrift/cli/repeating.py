"""Repeat an archived study."""

from collections.abc import Iterator
from pathlib import Path

from sensedrift.cli.archives.repeating import Repeat
from sensedrift.cli.archives.unpacking import opened
from sensedrift.cli.checking import looking_at_text
from sensedrift.cli.running import Request, run_request
from sensedrift.store.folders import shard_of
from sensedrift.study import results_folder
from sensedrift.study.lock import lock
from sensedrift.study.planning.from_record import plan_from
from sensedrift.terminal import say
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.uses.suppliers import whole_data


def run_archive(file: Path, copies: list[str], directory: Path, cores: str, *, trust: bool) -> None:
    results_folder.refuse_foreign(directory)
    archive = opened(file, directory)
    repeat = Repeat(archive, copies, directory, trust=trust)
    if left_out := archive.index.left_out:
        say(f"Warning: this is no exact repeat: the archive lacks {', '.join(left_out):.500}.")
    if repeat.has_fingerprints:
        with lock(directory):
            _find_labelled_uses(repeat, directory, cores)
    run_request(Request([repeat.write_record()], {}, []), directory, cores)
    say(repeat.outcome(directory))


def _find_labelled_uses(repeat: Repeat, directory: Path, cores: str) -> None:
    """This reads the corpus into the cache, where the run finds it."""
    plan = plan_from([repeat.write_record()], directory, {"senses": []})
    language = Language(*plan.config.language_settings)
    ready_made = (plan.config.data, plan.files["data"]) if plan.config.ready_made else None
    with looking_at_text(plan, directory, cores) as (corpus, samples, _, _):
        text = whole_data(corpus, ready_made, plan.periods, language)

        def uses_of(word: str) -> Iterator[Use]:
            """A planted word's rewritten uses are only in its sample."""
            yield from (use for file in samples if file.name.target == word for use in file.read())
            if (shard := str(shard_of(word, plan.config.compute.shards))) in plan.shards:
                yield from (use for _, use in text.every([plan.words_of(shard).target(word)]))

        repeat.restore_ids(uses_of)
