"""What a config finds in its text, before its models are run."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from sensedrift.change.discovery.choosing import Choice
from sensedrift.cli.timing import expected_reading
from sensedrift.report.corpus import condition_table, period_table
from sensedrift.senses.corrections.stored import first_warnings
from sensedrift.store.store import Store
from sensedrift.study.chain import Chain
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import words_in
from sensedrift.terminal import columns, say
from sensedrift.text.condition import UNLIKE, condition, differences
from sensedrift.text.language.text import Language
from sensedrift.uses.lexicon import count_lemmas
from sensedrift.uses.variants import near_spellings


def chain_for(plan: Plan, directory: Path, cores: str) -> Chain:
    """Hold the lock while it is used. It fills the cache, and leaves the results alone."""
    processes = int(cores) if cores.isdecimal() else os.cpu_count() or 1
    return Chain(plan, Store(directory.absolute(), plan.cache, say), processes)


def findings(chain: Chain) -> Iterator[str]:
    """The vocabulary is not read. The last lines say what that will take."""
    plan, corpus, reading = chain.plan, chain.data, ""
    if plan.reader:
        reading, chain.choice = (
            expected_reading(plan, chain.vocabulary_sample, chain.processes),
            Choice(),
        )
    samples = {shard: chain.samples(shard) for shard in plan.shards}
    targets = [word.sample for word in words_in(uses=[f for fs in samples.values() for f in fs])]
    unmatched = [w for item in samples.items() if not reading for w in chain.labelled(*item)[1]]
    config, parts = plan.config, corpus.parts
    language = Language(*config.language_settings)
    texts = condition(corpus, plan.periods, language) if parts else None
    yield "\nThe text:"
    yield from _lines(
        period_table(plan.periods, plan.documents, texts).rename(columns={"period": config.unit})
    )
    if texts is not None:
        yield from ["", *_lines(condition_table(texts, (f.header.copies for f in targets)))]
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
    yield from (f"Warning: {text}" for text in first_warnings(unmatched))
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
