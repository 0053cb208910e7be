"""Repeat an archived study."""

from collections.abc import Iterator
from pathlib import Path

from sensedrift.change.discovery.choosing import Choice
from sensedrift.cli.archives.repeating import Repeat
from sensedrift.cli.archives.unpacking import opened
from sensedrift.cli.checking import chain_for
from sensedrift.cli.running import Request, run_request
from sensedrift.store.shards import shard_of
from sensedrift.study import results_folder
from sensedrift.study.lock import lock
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.steps.uses import whole_data
from sensedrift.study.word import words_in
from sensedrift.terminal import say
from sensedrift.text.records import Use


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
    """Restore the labelled uses' ids. This reads the corpus into the cache, for the run."""
    plan = plan_from([repeat.write_record()], directory, {"senses": []})
    chain = chain_for(plan, directory, cores)

    def uses_of(word: str) -> Iterator[Use]:
        """Give a word's sample, which alone has a planted word's rewritten uses, then all uses."""
        if (shard := str(shard_of(word, plan.config.compute.shards))) in plan.shards:
            for sampled in words_in(uses=chain.samples(shard, [word])):
                yield from sampled.sample.read()
            text = whole_data(chain.store, given := plan.searched(shard), chain.data)
            yield from (use for _, use in text.every([given.target(word)]))

    chain.choice = Choice()  # A discovered word's uses are all in the text.
    repeat.restore_ids(uses_of)
