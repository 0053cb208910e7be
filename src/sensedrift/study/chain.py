"""Take some words through all their steps in this process, as the rules do for whole shards."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from sensedrift.change.ranking import ranking
from sensedrift.change.stored import Scored, all_scores
from sensedrift.naming import safe_name, spoken
from sensedrift.progress import watcher
from sensedrift.report.prose import as_shown
from sensedrift.senses.corrections.memory import remember
from sensedrift.store.folders import Files, Folder
from sensedrift.store.settings import Settings
from sensedrift.store.shards import shard_of
from sensedrift.study.corpus_wide import CorpusWide
from sensedrift.study.steps import (
    assess,
    audit,
    cluster,
    concatenate,
    context_sums,
    count,
    decide,
    describe,
    embed,
    follow,
    label_uses,
    near_words,
    occurrences,
    period_vectors,
    plugin_vectors,
    present,
    score,
    second_order,
    uses,
    vectors,
)
from sensedrift.study.word import Word, words_in

Folders = list[Folder]


@dataclass
class Chain(CorpusWide):
    """It gives each step what its rule gives it, and so has the same keys."""

    def samples(self, shard: str, only: Collection[str] | None = None) -> Folders:
        given, choice = uses.Finding.of(self.plan, shard), self.choice
        words = [word for word in given.words(choice) if only is None or word.name.target in only]
        return [Folder(Path(), uses.find(self.store, words, given, self.data, choice))]

    def labelled(self, shard: str, samples: Folders) -> tuple[Folders, list[str]]:
        """Find what the user's tables name, and say which rows name nothing."""
        words, given = words_in(uses=samples), label_uses.Labelling.of(self.plan, shard)
        remember(self.store.root, given.labels)
        files = label_uses.find_labelled(self.store, words, given, self.data)
        return [Folder(Path(), files)], label_uses.label_warnings(words, given.labels, files)

    def words(self, shard: str, only: Collection[str]) -> list[Word]:
        """Take some of a shard's words through every step."""
        plan, name = self.plan, self.plan.config.primary_model
        watcher().begin("Finding uses")
        job, parts = (plan, safe_name(name), shard), {"uses": self.samples(shard, only)}
        parts["labelled"], _ = self.labelled(shard, parts["uses"])
        excluding = parts["labelled"] if plan.excludes(shard) else []

        def take(
            step: Callable[..., Files], given: Settings, *shared: object, reads: str
        ) -> Folders:
            words = words_in(**{part: parts.get(part, []) for part in reads.split()})
            return [Folder(parts["vectors"][0].path, step(self.store, words, given, *shared))]

        def read(model: str) -> None:
            watcher().begin(f"Reading the uses with {spoken(model)}")
            parts["vectors"] = self._vectors(model, shard, parts["uses"], excluding)
            if model in (name, plan.counter):
                parts["examples"] = self._vectors(model, f"labelled{shard}", parts["labelled"])

        all_vectors, all_senses = Folders(), Folders()
        for model in [*(other for other in plan.config.models if other != name), name]:
            read(model)
            all_vectors.insert(0, *parts["vectors"])  # The first is the one that a word means.
            if "senses" in plan.tasks[model]:
                grouping = cluster.Grouping.of(plan, safe_name(model), shard)
                parts["senses"] = take(cluster.cluster, grouping, reads="uses vectors")
                all_senses.insert(0, *parts["senses"])
        if plan.config.is_sense_tuned:
            common = self.job("common_words", corpus=self.data)
            watcher().begin("Naming the senses")
            shared = near_words.Substituting.of(*job), common, self.adapter(name)
            parts["near"] = take(near_words.find_near_words, *shared, reads="uses vectors senses")
        if plan.labels:
            reads = "uses vectors senses labelled examples"
            all_senses[:1] = parts["senses"] = take(
                follow.follow, follow.Following.of(*job), reads=reads
            )

        watcher().begin("Describing and testing the senses")
        reads = "uses vectors senses labelled near"
        parts["described"] = take(
            describe.describe, describe.Describing.of(*job), self.adapter(name), reads=reads
        )
        reads = "uses vectors senses"
        parts["assessed"] = take(
            assess.assess, assess.Assessing.of(*job), self.choice.ranked, reads=reads
        )
        if plan.counter:
            read(plan.counter)
            parts["occurrences"] = take(
                occurrences.list_occurrences,
                occurrences.Listing.of(plan, shard),
                self.data,
                reads="uses",
            )
            watcher().begin("Reading every occurrence")
            parts["read"] = self._vectors(plan.counter, f"all{shard}", parts["occurrences"])
            reads = "uses senses vectors examples occurrences read"
            parts["counted"] = take(count.count, count.Counting.of(plan, shard), reads=reads)
            reads = "uses described occurrences counted"
            parts["audited"] = take(audit.audit, audit.Auditing.of(plan, shard), reads=reads)

        parts |= {"vectors": all_vectors, "senses": all_senses}
        parts["scored"] = take(
            score.score, score.Scoring.of(plan, "targets"), reads="uses vectors senses"
        )
        reads = "uses described labelled occurrences counted audited"
        parts["presented"] = take(present.present, present.Presenting.of(plan, shard), reads=reads)
        metadata, ranked_by = tuple(plan.config.data.metadata), (name, plan.config.measure)
        return [replace(word, metadata=metadata, ranked_by=ranked_by) for word in words_in(**parts)]

    @property
    def names(self) -> list[str]:
        """Those of all targets and planted words."""
        listed = (word.name for words in self.plan.shards.values() for word in words)
        return [*listed, *self.choice.words]

    def named(self, names: Collection[str]) -> list[Word]:
        """Take these words through every step."""
        shards = {str(shard_of(name, self.plan.config.compute.shards)) for name in names}
        return [word for shard in sorted(shards) for word in self.words(shard, set(names))]

    def decided(self, words: list[Word]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Give the words' scores with their verdicts, and the events."""
        plan, words = self.plan, sorted(words, key=lambda word: word.name.file)
        scores = [all_scores(word.scored for word in words)]
        if plan.random_shards:
            given, random = score.Scoring.of(plan, "random").like(scores[0]), Files()
            for shard in plan.random_shards:
                samples = [self.random_words(shard)]
                embedded = [f for m in given.models for f in self._vectors(m, shard, samples)]
                random |= score.score(self.store, words_in(uses=samples, vectors=embedded), given)
            scores.append(all_scores(Scored.of(random[name]) for name in sorted(random)))
        return decide.decide(scores, words, decide.Deciding.of(plan), self.choice, self.condition)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        table, events = self.decided(self.named(self.names))
        shown = as_shown(ranking(table, self.plan.rule), events, bool(self.plan.config.groups))
        return shown.reset_index(drop=True)

    def load_models(self) -> None:
        """Load the models that another word or label would need."""
        plan, primary = self.plan, self.plan.config.primary_model
        for name in filter(plan.checkpoints.__contains__, filter(None, (primary, plan.counter))):
            given = embed.Embedding.of(plan, encoder := plan.encoder_of(safe_name(name)), "0")
            self.store.load(embed.loaded, self.store, given.through, self.weights(encoder))
        if guessing := describe.Describing.of(plan, safe_name(primary), "0").guessing:
            self.store.load(describe.dictionary, guessing, self.adapter(primary))

    def _vectors(
        self, name: str, shard: str, samples: Folders, labelled: Sequence[Folder] = ()
    ) -> Folders:
        model, sample = safe_name(name), None
        if not words_in(uses=samples):
            return [Folder(Path(model, shard), {})]
        if self.plan.models[name].standardizes:
            text = self.job("text_sample", corpus=self.corpus("data"))
            (sample,) = self._raw(name, "sample", [text])
        raw, given = (
            self._raw(name, shard, samples, labelled),
            vectors.Gathering.of(self.plan, model, shard),
        )
        files = vectors.gather(
            self.store, words_in(uses=samples, vectors=raw, labelled=labelled), given, sample
        )
        return [Folder(Path(model, shard), files)]

    def _raw(
        self, name: str, shard: str, samples: Folders, labelled: Sequence[Folder] = ()
    ) -> Folders:
        """Give the vectors from the step that the model's kind names."""
        plan, words, keys = self.plan, words_in(uses=samples), dict(self.plan.models[name])
        job, shared = (plan, model := safe_name(name), shard), list[object]()
        step: Any
        given: Any
        match plan.models[name].stage:
            case "embed":
                step, given = embed.embed, embed.Embedding.of(plan, plan.encoder_of(model), shard)
                shared = [self.weights(plan.encoder_of(model))]
            case "context_sums":
                step, given = context_sums.sum_contexts, context_sums.Summing.of(*job)
                idf = self.vocabulary(model) if keys["weighting"] == "idf" else None
                shared = [self.type_vectors(model), idf]
            case "second_order":
                step, given = second_order.average_contexts, second_order.Averaging.of(*job)
                everyone = [f for s in plan.shards if keys["associated"] for f in self.samples(s)]
                shared = [self.context_words(model, everyone)]
            case "period_vectors":
                step, given = period_vectors.look_up, period_vectors.LookingUp.of(*job)
                shared = [self.job("aligned", {"model": model}, corpus=self.corpus("data"))]
            case "concatenate":
                step, given = concatenate.join, concatenate.Joining.of(*job)
                parts = (self._vectors(part, shard, samples, labelled) for part in keys["parts"])
                words = words_in(uses=samples, vectors=chain(*parts))
            case _:
                step, given = plugin_vectors.pass_through, plugin_vectors.Plugged.of(*job)
        return [Folder(Path(), step(self.store, words, given, *shared))]
