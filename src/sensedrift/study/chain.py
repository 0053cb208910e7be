"""Take some words through all their steps in this process, as the rules do for whole shards."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import pandas as pd

from sensedrift.change.ranking import ranking
from sensedrift.change.stored import Scored, all_scores
from sensedrift.config.change import SENSE_MEASURES
from sensedrift.naming import safe_name
from sensedrift.report.prose import as_shown
from sensedrift.senses.corrections.memory import remember
from sensedrift.store.folders import Files, Folder
from sensedrift.store.settings import Settings
from sensedrift.study.corpus_wide import CorpusWide
from sensedrift.study.steps import (
    assess,
    cluster,
    concatenate,
    context_sums,
    count,
    decide,
    describe,
    embed,
    follow,
    label_uses,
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
        return _folder(uses.find(self.store, words, given, self.data, choice))

    def labelled(self, shard: str, samples: Folders) -> tuple[Folders, list[str]]:
        """Find what the user's tables name, and say which rows name nothing."""
        words, given = words_in(uses=samples), label_uses.Labelling.of(self.plan, shard)
        remember(self.store.root, given.labels)
        files = label_uses.find_labelled(self.store, words, given, self.data)
        return _folder(files), label_uses.label_warnings(words, given.labels, files)

    def words(self, shard: str, only: Collection[str] | None = None) -> list[Word]:
        plan, store, config = self.plan, self.store, self.plan.config
        primary, samples = safe_name(config.primary_model), self.samples(shard, only)
        labelled, _ = self.labelled(shard, samples)
        excluding = labelled if plan.excludes(shard) else []
        # The primary model comes first, which makes it the one that a word means.
        models = dict.fromkeys([config.primary_model, *config.models])
        embedded = {m: self._vectors(m, shard, samples, excluding) for m in models}

        def through(
            step: Callable[..., Files], given: Settings, *shared: object, **parts: Folders
        ) -> Folders:
            words = words_in(uses=samples, **parts)
            return _folder(step(store, words, given, *shared), parts.get("vectors", []))

        senses = {
            m: through(
                cluster.cluster, cluster.Grouping.of(plan, safe_name(m), shard), vectors=embedded[m]
            )
            for m in models
            if "senses" in plan.tasks[m]
        }
        first = {"vectors": embedded[config.primary_model], "senses": senses[config.primary_model]}
        if plan.labels:
            examples = self._vectors(config.primary_model, f"labelled{shard}", labelled)
            following = follow.Following.of(plan, primary, shard)
            first["senses"] = through(
                follow.follow, following, **first, labelled=labelled, examples=examples
            )
            senses[config.primary_model] = first["senses"]
        every = {"vectors": [*chain(*embedded.values())], "senses": [*chain(*senses.values())]}

        describing = describe.Describing.of(plan, primary, shard)
        trained = self.adapter(config.primary_model)
        shown = {
            "labelled": labelled,
            "described": through(
                describe.describe, describing, trained, **first, labelled=labelled
            ),
        }
        if counter := plan.counter:
            blocks = shown["occurrences"] = through(
                occurrences.list_occurrences, plan.searched(shard), self.data
            )
            shown["counted"] = through(
                count.count,
                count.Counting.of(plan, shard),
                senses=first["senses"],
                vectors=self._vectors(counter, shard, samples, excluding),
                examples=self._vectors(counter, f"labelled{shard}", labelled),
                occurrences=blocks,
                read=self._vectors(counter, f"all{shard}", blocks),
            )
        tested = first if config.measure in SENSE_MEASURES else {"vectors": first["vectors"]}
        results = {
            "scored": through(score.score, score.Scoring.of(plan, "targets"), **every),
            "assessed": through(
                assess.assess,
                assess.Assessing.of(plan, primary, shard),
                self.choice.ranked,
                **tested,
            ),
            "presented": through(present.present, present.Presenting.of(plan, shard), **shown),
        }
        words = words_in(uses=samples, **every, **shown, **results)
        return [replace(word, metadata=tuple(config.data.metadata)) for word in words]

    @cached_property
    def ranking(self) -> pd.DataFrame:
        plan, words = self.plan, [word for shard in self.plan.shards for word in self.words(shard)]
        words.sort(key=lambda word: word.name.file)
        scores = [all_scores(word.scored for word in words)]
        if plan.random_shards:
            given, random = score.Scoring.of(plan, "random").like(scores[0]), Files()
            for shard in plan.random_shards:
                samples = [self.random_words(shard)]
                embedded = [f for m in given.models for f in self._vectors(m, shard, samples)]
                random |= score.score(self.store, words_in(uses=samples, vectors=embedded), given)
            scores.append(all_scores(Scored.of(random[name]) for name in sorted(random)))
        table = decide.decide(scores, words, decide.Deciding.of(plan), self.choice, self.condition)
        counts = {word.name.target: word.presented.header.counts for word in words}
        shown = as_shown(ranking(table, plan.rule), counts, present.timeline_of(plan))
        return shown.reset_index(drop=True)

    def _vectors(
        self, name: str, shard: str, samples: Folders, labelled: Sequence[Folder] = ()
    ) -> Folders:
        model, sample = safe_name(name), None
        if not words_in(uses=samples):
            return []
        if self.plan.models[name].standardizes:
            (sample,) = self._raw(
                name, "sample", [self.job("text_sample", corpus=self.corpus("data"))]
            )
        words = words_in(
            uses=samples, vectors=self._raw(name, shard, samples, labelled), labelled=labelled
        )
        files = vectors.gather(
            self.store, words, vectors.Gathering.of(self.plan, model, shard), sample
        )
        return [Folder(Path(model, shard), files)]

    def _raw(
        self, name: str, shard: str, samples: Folders, labelled: Sequence[Folder] = ()
    ) -> Folders:
        """Give the vectors from the step that the model's kind names."""
        plan, store, words = self.plan, self.store, words_in(uses=samples)
        job, keys = (plan, model := safe_name(name), shard), dict(plan.models[name])
        match plan.models[name].stage:
            case "embed":
                given = embed.Embedding.of(plan, encoder := plan.encoder_of(model), shard)
                files = embed.embed(store, words, given, self.weights(encoder))
            case "context_sums":
                idf = self.vocabulary(model) if keys["weighting"] == "idf" else None
                files = context_sums.sum_contexts(
                    store, words, context_sums.Summing.of(*job), self.type_vectors(model), idf
                )
            case "second_order":
                everyone = [f for s in plan.shards if keys["associated"] for f in self.samples(s)]
                types = self.job(
                    "context_words",
                    {"model": model},
                    uses=everyone,
                    counts=self.counts(model),
                    vocabulary=self.vocabulary(model),
                )
                files = second_order.average_contexts(
                    store, words, second_order.Averaging.of(*job), types
                )
            case "period_vectors":
                types = self.job("aligned", {"model": model}, corpus=self.corpus("data"))
                files = period_vectors.look_up(
                    store, words, period_vectors.LookingUp.of(*job), types
                )
            case "concatenate":
                parts = [
                    f
                    for part in keys["parts"]
                    for f in self._vectors(part, shard, samples, labelled)
                ]
                files = concatenate.join(
                    store, words_in(uses=samples, vectors=parts), concatenate.Joining.of(*job)
                )
            case _:
                files = plugin_vectors.pass_through(store, words, plugin_vectors.Plugged.of(*job))
        return _folder(files)


def _folder(files: Files, like: Sequence[Folder] = ()) -> Folders:
    """Files that come from one model's vectors are known by that model."""
    return [Folder(like[0].path if like else Path(), files)]
