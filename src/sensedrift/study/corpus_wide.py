"""The results that all words share, made in this process by the scripts that the rules call."""

from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from multiprocessing import get_context
from typing import Any, cast

import pandas as pd

from sensedrift.change.discovery.choosing import Choice, choose
from sensedrift.change.discovery.stored import WORDS, VocabularySample
from sensedrift.config.kinds.word_space import TypeVectorModel
from sensedrift.naming import safe_name
from sensedrift.progress import watcher
from sensedrift.store.code import keep_compiled_code
from sensedrift.store.folders import Folder
from sensedrift.store.frames import read_frame
from sensedrift.store.keys import key_of
from sensedrift.store.shards import Shard
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.stages import Task
from sensedrift.text.sentences import Corpus


@dataclass
class CorpusWide:
    """Each method mirrors some rules' inputs. What a run has made comes from the cache."""

    plan: Plan
    store: Store
    processes: int = 1  # that read the text

    def __post_init__(self) -> None:
        keep_compiled_code()

    def job(
        self, stage: str, wildcards: Mapping[str, Any] = {}, **inputs: Folder | list[Folder] | None
    ) -> Folder:
        task = Task.of(stage, self.plan, {name: str(value) for name, value in wildcards.items()})
        folders = {n: [f] if isinstance(f, Folder) else f or [] for n, f in inputs.items()}
        if (key := key_of(task.file.name, folders)) not in self.store.loaded:
            watcher().begin(task.title)
            store = replace(self.store, tell=lambda text: self.store.tell(f"{task.title}: {text}"))
            self.store.loaded[key] = task.perform(store, folders)
        return cast(Folder, self.store.loaded[key])

    def corpus(self, source: str | None) -> Corpus:
        groups = range(len(self.plan.file_groups[source]) if source else 0)
        jobs = [{"source": source, "job": number} for number in groups]
        if min(self.processes, len(jobs)) < 2:
            return Corpus(self.job("ingest", job) for job in jobs)
        alone = CorpusWide(self.plan, Store(self.store.root, self.store.shared, self.store.tell))
        with ProcessPoolExecutor(self.processes, get_context("spawn")) as pool:
            return Corpus(pool.map(partial(alone.job, "ingest"), jobs))

    @cached_property
    def data(self) -> Corpus:
        return self.corpus(None if self.plan.config.ready_made else "data")

    @cached_property
    def condition(self) -> Folder | None:
        return self.job("condition", corpus=self.data) if self.data else None

    @cached_property
    def vocabulary_sample(self) -> VocabularySample:
        folder = self.job("sample_vocabulary", corpus=self.data)
        return VocabularySample(folder.path, folder.files)

    @cached_property
    def discovered(self) -> tuple[Choice, pd.DataFrame]:
        """The words that discovery finds, and its ranking."""
        plan, sample, discovery = self.plan, self.vocabulary_sample, self.plan.config.discovery
        assert discovery
        shards = range(plan.config.compute.shards if plan.reader else 0)
        read = [self.job("read_vocabulary", {"number": n}, sample=sample) for n in shards]
        ranked = read_frame(self.job("rank_vocabulary", sample=sample, read=read) / WORDS)
        listed = [target.name for target in plan.targets]
        return choose(ranked, sample.lots(), listed, discovery.count or 0, discovery.words)

    @cached_property
    def choice(self) -> Choice:
        return self.discovered[0] if self.plan.config.discovery else Choice()

    def random_words(self, shard: str) -> Folder:
        corpus = self.corpus(self.plan.background)
        lexicon, number = self.job("lexicon", corpus=corpus), Shard.named(shard).number
        return self.job("random_words", {"number": number}, corpus=corpus, lexicon=lexicon)

    def vocabulary(self, model: str) -> Folder:
        level = self.plan.model_of(model, TypeVectorModel).level
        return self.job("vocabulary", {"level": level}, corpus=self.corpus(self.plan.reference))

    def counts(self, model: str) -> list[Folder]:
        jobs = range(self.plan.config.compute.count_jobs)
        keys, vocabulary = self.plan.counted_by(model), self.vocabulary(model)
        return [self.job("cooccurrence", keys | {"job": n}, vocabulary=vocabulary) for n in jobs]

    def type_vectors(self, model: str) -> Folder:
        stage, job = self.plan.type_vector_stage(model), {"model": model}
        if stage == "vector_file":
            return self.job(stage, job)
        counts = {"counts": self.counts(model)} if stage == "svd" else {}
        return self.job(stage, job, **counts, vocabulary=self.vocabulary(model))

    def context_words(self, model: str, uses: list[Folder]) -> Folder:
        inputs = {"counts": self.counts(model), "vocabulary": [self.vocabulary(model)]}
        return self.job("context_words", {"model": model}, uses=uses, **inputs)

    def weights(self, encoder: str) -> Folder | None:
        """Give those that the study trains for an encoder, if it does."""
        if (name := self.plan.encoders[encoder][0]) in self.plan.adaptations:
            return self.job("adapt", {"encoder": encoder}, corpus=self.corpus(self.plan.reference))
        return self.adapter(name)

    def adapter(self, name: str) -> Folder | None:
        if not (train := getattr(self.plan.models[name], "train", None)):
            return None
        labels = self.job("sense_labels", job := {"model": safe_name(name)})
        tuned = self.job("tune", job, labels=labels, taught=train.distil and self.job("teach", job))
        return self.job("calibrate", job, labels=labels, tuned=tuned)
