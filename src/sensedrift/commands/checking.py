"""What a config finds in its text, before any model is run."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sensedrift.corpora.language import Language
from sensedrift.corpora.sentences import part_folders
from sensedrift.report.corpus import period_table
from sensedrift.storage import read_label
from sensedrift.terminal import columns
from sensedrift.uses.lexicon import count_lemmas
from sensedrift.uses.tables import read_uses
from sensedrift.uses.variants import near_spellings
from sensedrift.workflow.layout import WORK
from sensedrift.workflow.plan import Plan
from sensedrift.workflow.shards import target_files


def findings(plan: Plan, directory: Path) -> Iterator[str]:
    """From what the rule `check` has left."""
    config, work = plan.config, directory / WORK
    jobs = range(0 if config.ready_made else len(plan.file_groups["data"]))
    parts = part_folders(work / "corpus" / "data" / str(job) for job in jobs)
    periods = period_table(plan.periods, plan.documents, parts).to_dict("split")
    yield "\nThe text:"
    yield from columns([periods["columns"], *periods["data"]])

    rows, scarce, sampled = [], [], 0
    for file in target_files(*(work / "checked" / shard for shard in plan.shards)):
        label, uses = read_label(file), read_uses(file)
        forms = Counter(" ".join(use.token.word.split()) for use in uses).most_common()
        listed = ", ".join(f"{form} {count}" for form, count in forms)
        rows.append([label["target"], *label["matches"].values(), len(uses), listed])
        sampled += len(uses)
        counts = Counter(use.period for use in uses).values()
        if sum(count >= config.change.min_uses for count in counts) < min(2, len(plan.periods)):
            scarce.append(label["target"])
    yield "\nThe uses in each period, and those that were sampled:"
    yield from columns([["target", *plan.periods, "sampled", "forms in the sample"], *sorted(rows)])
    if scarce:
        yield (
            f"\nThese will get no score, because that takes {config.change.min_uses} uses in each "
            f"of two periods: {', '.join(sorted(scarce))}"
        )
    yield from _missed_spellings(plan, parts)
    random = f", and those of up to {config.random_words} random words" * bool(plan.random_shards)
    yield f"\nThe config is valid. Each model will read {sampled:,} uses{random}."


def _missed_spellings(plan: Plan, parts: list[Path]) -> Iterator[str]:
    targets = plan.config.targets
    if not (parts and isinstance(targets, list) and targets):
        return
    lemmas = count_lemmas(parts, plan.periods).drop(columns="pos").groupby("lemma").sum()
    language = Language(**plan.config.language_settings)
    if near := near_spellings(targets, lemmas.sum(axis=1), language):
        yield "\nSimilar spellings that were not matched. If one is the same word, give its forms:"
    for target, counts in sorted(near.items()):
        listed = (f"{lemma} {count}" for lemma, count in islice(counts.items(), 5))
        yield f"  {target}: {', '.join(listed)}"
