"""The memory and time that a job asks a cluster for.

The rates are about twice those in docs/performance.md, which are for two ordinary cores.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from sensedrift.kinds.ppmi_svd import PpmiSvd
from sensedrift.kinds.procrustes import Procrustes
from sensedrift.kinds.sense_tuned import Distilling, SenseTuned, Tuning
from sensedrift.kinds.transformer import Transformer
from sensedrift.kinds.word2vec import Word2Vec
from sensedrift.planning.plan import Plan
from sensedrift.type_vectors.lanes import lanczos_width

_LEAST_MB = 1500  # Python and its libraries, and one part of a corpus
_LEAST_MINUTES = 10
_BERT_BASE_MB = 420
_SEMCOR_PIECES = 800_000


class Cost(NamedTuple):
    mb: float
    minutes: float


def request(cost: Cost, attempt: int) -> dict[str, int]:
    """Each retry asks for twice as much."""
    scale = 2 ** (attempt - 1)
    return {
        "mem_mb": math.ceil(_LEAST_MB + cost.mb) * scale,
        "runtime": math.ceil(_LEAST_MINUTES + cost.minutes) * scale,
    }


def estimate(stage: str, plan: Plan, job: Mapping[str, str], size: float, threads: int) -> Cost:
    """Beyond the least that any job gets. `job` has the wildcards; `size` is the inputs' MB."""
    block, model = (
        plan.config.compute.memory_mb,
        plan.model(job["model"]) if "model" in job else None,
    )
    speed = 50 if plan.on_gpu else threads
    match stage, model:
        case "ingest", _:  # Corpora are streamed, but a spreadsheet is read whole.
            size = plan.megabytes(plan.file_groups[job["source"]][int(job["job"])])
            return Cost(min(20 * size, 4000), 0.05 * size)
        case "vocabulary" | "lexicon", _:
            return Cost(0.5 * size, 0.003 * size)
        case "condition", _:
            return Cost(min(10 * size, 1000), min(0.05 * size, 10))
        case "sample_vocabulary", _:
            return Cost(min(500 + 10 * size, 16_000), 0.05 * size)
        case "read_vocabulary", _ if plan.reader:
            weights, share = plan.reader.checkpoint.megabytes, size / plan.config.compute.shards
            return Cost(2 * weights + 200 * threads, 25 * share * weights / _BERT_BASE_MB / speed)
        case "rank_vocabulary", _:
            return Cost(500, 0.01 * size)
        case "assess", _:
            return Cost(500, size)
        case "aligned", Procrustes(dimensions=dimensions, vocabulary=words, epochs=epochs):
            mb = 0.5 * size + words * dimensions / 20_000
            return Cost(mb, size * epochs * dimensions / 2500)
        case "cooccurrence", _:
            return Cost(block, 0.02 * size / plan.config.compute.count_jobs)
        case "ppmi", _:
            return Cost(block, 0.0005 * size)
        case "svd", PpmiSvd(dimensions=dimensions, vocabulary=words):
            width = lanczos_width(dimensions)
            return Cost(min(size, block) + words * width / 8000, size * width / 10_000 / threads)
        case "word2vec", Word2Vec(dimensions=dimensions, vocabulary=words, epochs=epochs):
            return Cost(words * dimensions / 50_000, size * epochs * dimensions / 2500 / threads)
        case "vector_file", Word2Vec(path=path) if path:
            size = plan.megabytes([path])
            return Cost(2.5 * size, 0.002 * size)
        case "uses", _:
            words = len(plan.shards[job["shard"]]) + plan.discovered
            tables = plan.megabytes(plan.files["data"]) if plan.config.ready_made else 0
            return Cost(20 * tables, 0.1 * tables + 0.003 * size + words * (0.005 + size / 50_000))
        case "occurrences" | "label_uses", _:
            words = len(plan.shards[job["number"]]) + plan.discovered
            tables = plan.megabytes(plan.files["data"]) if plan.config.ready_made else 0
            found = min(0.5, words / 1000) * size * (stage == "occurrences")
            return Cost(500 + 20 * tables, 0.1 * tables + 0.01 * size + found)
        case "embed", _:
            weights = plan.encoder(job["encoder"])[1].megabytes
            return Cost(2 * weights + 200 * threads, 20 * size * weights / _BERT_BASE_MB / speed)
        case "adapt", _:
            transformer, checkpoint = plan.encoder(job["encoder"])
            assert isinstance(transformer, Transformer) and transformer.adapt
            pieces = transformer.adapt.steps * transformer.adapt.batch
            minutes = pieces / 3000 * checkpoint.megabytes / _BERT_BASE_MB / speed
            return Cost(1000 + (6 + 3 * threads) * checkpoint.megabytes, 0.003 * size + minutes)
        case "plugin_vectors", _:  # A guess: that it is like BERT.
            return Cost(2 * _BERT_BASE_MB, 20 * size / speed)
        case "sense_labels", _:
            return Cost(3000, 20 / speed)
        case "describe", _:
            return Cost(500, 0.2 * size)
        case "tune" | "calibrate", SenseTuned(train=train) if train:
            weights = plan.checkpoints[plan.model_names[job["model"]]].megabytes
            words = train.distil.words * len(train.distil.text) if train.distil else 0
            passes = train.epochs * (2.5 * words / _SEMCOR_PIECES or 1) if stage == "tune" else 0.25
            minutes = passes * _SEMCOR_PIECES / 5000 * weights / _BERT_BASE_MB / speed
            return Cost(2000 + (2 + threads) * weights + words / 250, minutes)
        case "teach", SenseTuned(train=Tuning(distil=Distilling(words=words, text=texts))):
            return Cost(3000 + words / 100, words * len(texts) / 4000 / speed)
        case "compound_senses", _ if study := plan.config.compounds:
            clusters = sum(range(study.senses[0], study.senses[1] + 1))
            return Cost(4 * min(size, study.max_items / 50), clusters * study.max_items / 1e6)
        case (
            "cluster" | "cluster_runs" | "follow",
            _,
        ):  # All pairwise distances of one target, three times.
            merged = job["shard"].startswith("pseudo") and plan.config.pseudowords
            uses = 2 * merged.max_uses if merged else plan.most_uses
            return Cost(uses**2 / 40_000, size * (0.05 + uses / 20_000))
        case _:  # The others stream their input.
            return Cost(min(size, 2000), 0.02 * size)
