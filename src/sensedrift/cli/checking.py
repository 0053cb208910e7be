"""What a config finds in its text, before its models are run."""

import math
import os
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.discovery.stored import VocabularySample
from sensedrift.models import sense_encoder
from sensedrift.report.corpus import condition_table, period_table
from sensedrift.senses.corrections.stored import first_warnings
from sensedrift.store.store import Store
from sensedrift.study.chain import Chain
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import words_in
from sensedrift.terminal import columns, say
from sensedrift.text.condition import UNLIKE, condition, differences
from sensedrift.text.language.text import Language
from sensedrift.uses.balance import told_left_out
from sensedrift.uses.classes import MOST_TARGETS, mixed_classes
from sensedrift.uses.documents import MIN_DOCUMENTS
from sensedrift.uses.lexicon import count_lemmas
from sensedrift.uses.variants import near_spellings

_BLOCKS, _PASSAGES = 10, 40  # that are timed, and from each


def chain_for(plan: Plan, directory: Path, cores: str) -> Chain:
    """Make a chain that fills the cache and leaves the results alone. Use it under the lock."""
    processes = int(cores) if cores.isdecimal() else os.cpu_count() or 1
    return Chain(plan, Store(directory.absolute(), plan.cache, say), processes)


def findings(chain: Chain) -> Iterator[str]:
    """Describe what the config finds. The vocabulary is not read, but timed for the last lines."""
    plan, corpus, reading = chain.plan, chain.data, ""
    if plan.reader:
        reading = _reading_time(plan, chain.vocabulary_sample, chain.processes)
        chain.choice = Choice()
    samples = {shard: chain.samples(shard) for shard in plan.shards}
    targets = [word.sample for word in words_in(uses=[f for fs in samples.values() for f in fs])]
    unmatched = [w for item in samples.items() if not reading for w in chain.labelled(*item)[1]]
    config, parts = plan.config, corpus.parts
    language = Language(*config.language_settings)
    texts = condition(corpus, plan.periods, language) if parts else None
    yield "\nThe text:"
    periods = period_table(plan.periods, plan.documents, texts)
    yield from _lines(periods.rename(columns={"period": config.unit}))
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
    left_out = sum((Counter(file.header.left_out) for file in targets), Counter[str]())
    if lost := told_left_out(left_out, plan.periods, config.balance):
        yield f"\nWarning: {lost}."
    if scarce:
        yield (
            f"\nThese will get no score, because that takes {config.change.min_uses} uses in each "
            f"of two {config.unit}s{f', with one mix of {config.balance}' * bool(config.balance)}: "
            f"{', '.join(sorted(scarce))}"
        )
    documents = targets[0].header.documents if targets else {}
    if few := [f"{n} in {period}" for period, n in documents.items() if n < MIN_DOCUMENTS]:
        counted = f", counted by {config.deal_by}" * bool(config.deal_by)
        needed = f"A test takes {MIN_DOCUMENTS} documents on each side{counted}"
        yield f"\n{needed}. There are {', '.join(few)}."
    yield from _missed_spellings(plan, parts, language)
    yield from _two_classes(plan, parts, language)
    yield from (f"Warning: {text}" for text in first_warnings(unmatched))
    if counting := config.occurrences:
        files = (f for f in targets if f.name.target in (counting.targets or [f.name.target]))
        every = sum(sum(file.header.matches.values()) for file in files)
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


def _two_classes(plan: Plan, parts: list[Path], language: Language) -> Iterator[str]:
    if mixed := dict(mixed_classes(parts, plan.targets, plan.periods, language)):
        first = f" (of the first {MOST_TARGETS})" * (len(plan.targets) > MOST_TARGETS)
        yield (
            f"\nBy their tags, these targets{first} take in words of two classes. A shift between "
            "those can look like change. To study one, give its pos:"
        )
    for target, classes in sorted(mixed.items()):
        total = sum(forms.total() for forms in classes.values())
        shares = (
            f"{pos} {forms.total() / total:.0%} ({', '.join(f for f, _ in forms.most_common(3))})"
            for pos, forms in classes.items()
        )
        yield f"  {target}: {', '.join(shares)}"


def _reading_time(plan: Plan, sample: VocabularySample, cores: int) -> str:
    """Say how long reading the vocabulary will take here, from a few seconds of doing so."""
    assert plan.reader
    words, lots, blocks = sample.words(), sample.lots(), sample.blocks()
    read, uses = lots["word"].nunique(), lots["read"].sum()
    chosen = f", which the counts chose among {len(words):,}" * ("context_shift" in words)
    what = f"Discovery will read {uses:,} uses of {read:,} words{chosen}."
    if plan.on_gpu:  # A login node has none to time.
        return what
    encoder, _ = sense_encoder.load(
        plan.reader.checkpoint.folder, plan.reader.adapter, threads=cores, **dict(plan.hardware)
    )
    picked = (block.wanted() for block in blocks[:: math.ceil(len(blocks) / _BLOCKS)])
    texts = [text for block in picked for text in block[:: math.ceil(len(block) / _PASSAGES)]]
    started = time.perf_counter()
    tried = len(encoder.of_words(texts))
    minutes = round((time.perf_counter() - started) * uses / tried / 60)
    span = f"about {minutes} minutes" if minutes > 1 else "a minute or less"
    return f"{what} On this machine, that takes {span}."
