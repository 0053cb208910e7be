"""What a config finds in its text, before its models are run."""

import os
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from sensedrift.change.discovery.stored import VocabularySample
from sensedrift.cli.timing import expected_reading
from sensedrift.engine.runner import keep_compiled_code
from sensedrift.layout import WORK
from sensedrift.report.corpus import condition_table, period_table
from sensedrift.senses.corrections.memory import remember
from sensedrift.senses.corrections.stored import noted_warnings
from sensedrift.store.folders import Folder, Shard
from sensedrift.store.manifests import remove
from sensedrift.store.store import Job
from sensedrift.study import stages
from sensedrift.study.planning.plan import Plan
from sensedrift.terminal import columns, say
from sensedrift.text.condition import UNLIKE, condition, differences
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus
from sensedrift.uses.lexicon import count_lemmas
from sensedrift.uses.tables import Uses
from sensedrift.uses.variants import near_spellings


@contextmanager
def looking_at_text(
    plan: Plan, directory: Path, cores: str
) -> Iterator[tuple[Corpus, Shard[Uses], list[Folder], str]]:
    """What is `found_in_text`, in files that last as long as the block. Hold the lock for it."""
    workers = int(cores) if cores.isdecimal() else os.cpu_count() or 1
    with chdir(directory):
        scratch = WORK / f".{uuid.uuid4().hex}.tmp"
        try:
            yield found_in_text(plan, scratch, workers)
        finally:
            remove(scratch)


def found_in_text(
    plan: Plan, scratch: Path, cores: int
) -> tuple[Corpus, Shard[Uses], list[Folder], str]:
    """The stages up to `uses`, without Snakemake and apart from the study. They fill the cache.

    The vocabulary is not read, so the last value says what that will take.
    """
    keep_compiled_code()
    remember(Path(), plan.labels)
    run = partial(_stage, plan, scratch)
    groups = range(0 if plan.config.ready_made else len(plan.file_groups["data"]))
    ingest, jobs = partial(run, "ingest", {}), [{"source": "data", "job": str(n)} for n in groups]
    if (workers := min(cores, len(jobs))) > 1:
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            corpus = Corpus(pool.map(ingest, jobs))
    else:
        corpus = Corpus(map(ingest, jobs))
    sample, discovered = None, []
    if plan.config.discovery:
        found = run("sample_vocabulary", {"corpus": corpus}, {})
        if plan.reader:
            sample = VocabularySample(found.path, found.checksums)
        else:
            ranked = run("rank_vocabulary", {"sample": [found], "read": []}, {})
            discovered = [run("discover", {"ranked": [ranked], "sample": [found]}, {})]
    inputs = {"corpus": corpus, "discovered": discovered}
    uses = Shard(Uses, [run("uses", inputs, {"shard": shard}) for shard in plan.shards])
    labelled = [
        run("label_uses", {"uses": [folder], "corpus": corpus}, {"number": shard})
        for shard, folder in zip(plan.shards, uses.folders, strict=True)
        if plan.labels and not sample
    ]
    return corpus, uses, labelled, expected_reading(plan, sample, cores) if sample else ""


def _stage(
    plan: Plan,
    scratch: Path,
    stage: str,
    inputs: dict[str, list[Folder]],
    wildcards: dict[str, str],
) -> Folder:
    task, out = (
        stages.task_for(stage, plan, wildcards),
        scratch.joinpath(stage, *wildcards.values()),
    )
    out.mkdir(parents=True)
    job = Job(task, lambda text: say(f"{task.title}: {text}"), cache=plan.cache)
    stages.perform(task, job, out, inputs)
    return Folder(out, job.checksums.within(out))


def findings(
    plan: Plan, corpus: Corpus, targets: Shard[Uses], labelled: list[Folder], reading: str
) -> Iterator[str]:
    config, parts = plan.config, corpus.parts
    language = Language(*config.language_settings)
    texts = condition(corpus, plan.periods, language) if parts else None
    yield "\nThe text:"
    yield from _lines(
        period_table(plan.periods, plan.documents, texts).rename(columns={"period": config.unit})
    )
    if texts is not None:
        yield from ["", *_lines(condition_table(texts, targets))]
        for pair in plan.compared if plan.withholds else ():
            if causes := ", ".join(differences(texts, pair)):
                yield f"No word will pass, because {UNLIKE}: {causes}."

    rows, scarce, sampled = [], [], 0
    for file in targets:
        uses = file.read()
        forms = Counter(" ".join(use.token.word.split()) for use in uses).most_common()
        listed = ", ".join(f"{form} {count}" for form, count in forms)
        rows.append([file.name.target, *file.header.matches.values(), len(uses), listed])
        sampled += len(uses)
        counts = Counter(use.period for use in uses).values()
        if sum(count >= config.change.min_uses for count in counts) < min(2, len(plan.periods)):
            scarce.append(file.name.target)
    if rows:
        yield f"\nThe uses in each {config.unit}, and those that were sampled:"
        header = ["target", *plan.periods, "sampled", "forms in the sample"]
        yield from columns([header, *sorted(rows)])
    if scarce:
        yield (
            f"\nThese will get no score, because that takes {config.change.min_uses} uses in each "
            f"of two {config.unit}s{f', with one mix of {config.balance}' * bool(config.balance)}: "
            f"{', '.join(sorted(scarce))}"
        )
    yield from _missed_spellings(plan, parts, language)
    yield from (f"Warning: {text}" for text in noted_warnings(labelled))
    if plan.counter:
        every = sum(sum(file.header.matches.values()) for file in targets)
        yield f"\nBeyond the samples, every occurrence will get a sense: {every:,} or more."
    random = f", and those of up to {config.random_words} random words" * bool(plan.random_shards)
    amount = f"{sampled:,} uses"
    if reading:
        yield f"\n{reading}"
        most = plan.discovered * plan.most_uses
        amount = f"up to {sampled + most:,} uses" if most else amount
    yield f"\nThe config is valid. Each model will read {amount}{random}."


def _lines(table: pd.DataFrame) -> Iterator[str]:
    return columns([list(table.columns), *table.to_numpy(object).tolist()])


def _missed_spellings(plan: Plan, parts: list[Path], language: Language) -> Iterator[str]:
    targets = plan.config.targets
    if not (parts and isinstance(targets, list) and targets):
        return
    lemmas = count_lemmas(parts, plan.periods).drop(columns="pos").groupby("lemma").sum()
    if near := near_spellings(targets, lemmas.sum(axis=1), language):
        yield "\nSimilar spellings that were not matched. If one is the same word, give its forms:"
    for target, counts in sorted(near.items()):
        listed = (f"{lemma} {count}" for lemma, count in islice(counts.items(), 5))
        yield f"  {target}: {', '.join(listed)}"
