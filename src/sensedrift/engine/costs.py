"""What a step is expected to take. `benchmarks/allocation.py` holds these rates to real runs.

Seconds are those of one core that multiplies matrices at about 65 GFLOP/s.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sensedrift.config.formats import FORMATS
from sensedrift.config.kinds.ppmi_svd import PpmiSvd
from sensedrift.config.kinds.procrustes import Procrustes
from sensedrift.config.kinds.sense_tuned import Distilling, SenseTuned, Tuning
from sensedrift.config.kinds.transformer import Transformer
from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.engine.sizes import STORED_TOKEN, Sizes
from sensedrift.models.checkpoints import layer_count
from sensedrift.models.type_vectors.lanes import lanczos_width
from sensedrift.naming import safe_name
from sensedrift.store.shards import Content
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.plan import Plan

Wildcards = Mapping[str, str]
Folders = Mapping[str, Sequence[Path]]  # by their names in the rule

START_SECONDS = 3  # of a step on a cluster, before its work begins
_BASE_USE = 0.12  # seconds for one use in BERT base
_GPU_CORES = 100  # An assumption.
_TORCH_SECONDS, _TORCH_MB = 8, 500
_USE_BYTES = 200  # in a table to train on
_SEMCOR_USES = 20_000  # Its text is as long as so many.
_PART = 1e6  # tokens of a corpus


class Cost(NamedTuple):
    seconds: float  # on the clock
    mb: float = 0  # of memory
    disk: float = 0  # MB
    files: float = 1


_BARE_STEP = Cost(seconds=0.02, mb=90, disk=0.002, files=6)
ANY_STEP = _BARE_STEP._replace(seconds=1.2, mb=200, disk=0.004)  # with the libraries loaded


def estimate(stage: str, sizes: Sizes, job: Wildcards, inputs: Folders, threads: int) -> Cost:
    """Estimate a step's cost from its wildcards and its input folders."""
    if stage == "vectors" and not sizes.plan.model(job["model"]).standardizes:
        return _BARE_STEP  # It only makes links.
    cost = (
        _of_corpus(stage, sizes, job, threads)
        or _of_training(stage, sizes, job, threads)
        or _of_uses(stage, sizes, job, inputs, threads)
    )
    return Cost(*map(sum, zip(cost, ANY_STEP, strict=True)))


def _of_corpus(stage: str, sizes: Sizes, job: Wildcards, threads: int) -> Cost | None:
    """Estimate a stage whose work goes by the tokens."""
    plan, compute = sizes.plan, sizes.plan.config.compute

    def millions(source: str | None) -> float:
        return sizes.tokens(source) / 1e6 if source else 0

    match stage, plan.model(job["model"]) if "model" in job else None:
        case "ingest", _:
            tokens = sizes.tokens(job["source"], int(job["job"]))
            rate = 0.45 if plan.source(job["source"]).format == "ukwac" else 3
            files = 2 + 6 * math.ceil(tokens / _PART)
            return Cost(rate * tokens / 1e6, 200, STORED_TOKEN * tokens, files)
        case "condition", _:
            return Cost(0.4 * millions("data") ** 0.5, min(50 * millions("data"), 200), 0, 3)
        case "lexicon", _:
            text = millions(plan.background)
            return Cost(0.1 * text, 70 * text**0.35, 0.17 * text**0.6, 3)
        case "common_words", _:
            text = millions("data")
            rate, mb = (5, 100 * text) if plan.config.ready_made else (0.2, 70 * text**0.35)
            return Cost(0.5 + rate * text, mb, 0.05, 3)
        case "vocabulary", _:
            text = millions(plan.reference)
            return Cost(0.2 * text, 70 * text**0.35, 2.4 * text, 4)
        case "cooccurrence", _:
            text, window = millions(plan.reference), int(job["window"])
            cells = _cells(text, window, int(job["top"])) / compute.count_jobs
            seconds = (cells + text * window / 20 / compute.count_jobs) / 7 / threads**0.5
            mb = min(100 + 25 * cells, 300 + compute.memory_mb)
            return Cost(seconds, mb, 0.6 * cells**1.15, 4 + cells / 100)
        case "svd", PpmiSvd(dimensions=dimensions, window=window, vocabulary=top):
            text, width = millions(plan.reference), lanczos_width(dimensions)
            words, cells = _words(text, top), _cells(text, window, top)
            seconds = (cells / 3 + words / 2500) * width / 64 / threads
            return Cost(seconds, 150 + words * width / 15_000, words * dimensions / 2**18, 4)
        case "word2vec", Word2Vec(dimensions=dimensions, vocabulary=top, epochs=epochs):
            text = millions(plan.reference)
            disk = _words(text, top) * dimensions / 2**18
            return Cost(text * epochs * dimensions / 20 / threads, 100 + 3 * disk, disk, 4)
        case "aligned", Procrustes(dimensions=dimensions, vocabulary=top, epochs=epochs):
            text, periods = millions("data"), len(plan.periods)
            disk = _words(text / periods, top) * dimensions / 2**18 * periods
            seconds = text * epochs * dimensions / 20
            return Cost(seconds, 100 * text**0.4 + 3 * disk, disk, 2 + 3 * periods)
        case "vector_file", Word2Vec(path=path) if path:
            size = plan.megabytes([path]) * (2 if path.suffix == ".gz" else 1)
            return Cost(0.017 * size, 1.2 * size, size, 4)
        case "context_words", _:
            return Cost(5 + millions(plan.reference), 500, 20, 4)
        case "sample_vocabulary", _:
            text, read = millions("data"), _vocabulary_uses(sizes)
            mb = min(300 + 40 * text, 10_000)
            return Cost(3 * text + read / 1e4, mb, read / 1e4, 4 + read / 3000)
        case "read_vocabulary", _ if plan.reader:
            read = _vocabulary_uses(sizes) / compute.shards
            cost = _forward_pass(plan, plan.reader.checkpoint, read / 5, threads)
            return cost._replace(disk=read * 0.0016, files=read / 3000)
        case "rank_vocabulary", _:
            return Cost(_vocabulary_uses(sizes) / 8000, 200, 0.1, 3)
    return None


def _of_training(stage: str, sizes: Sizes, job: Wildcards, threads: int) -> Cost | None:
    """Estimate a stage of training, where a step takes about three passes."""
    plan = sizes.plan
    if stage == "adapt":
        transformer, checkpoint = plan.encoder(job["encoder"])
        assert isinstance(transformer, Transformer) and transformer.adapt
        uses = transformer.adapt.steps * transformer.adapt.batch / 10
        seconds = _forward_pass(plan, checkpoint, uses, threads).seconds
        weights = checkpoint.megabytes
        return Cost(seconds, 1000 + (5 + 2 * threads) * weights, weights, 4)
    if stage not in ("sense_labels", "teach", "tune", "calibrate"):
        return None
    checkpoint = plan.checkpoints[plan.model_names[job["model"]]]
    train = plan.model_of(job["model"], SenseTuned).train
    assert isinstance(train, Tuning)
    distil, speed = train.distil, _speed(plan, threads)
    taught = distil.words * len(distil.files) if isinstance(distil, Distilling) else 0
    tables = sum(file.path.stat().st_size for file in train.glossed) / _USE_BYTES
    if stage == "sense_labels":
        return Cost(60 + 1000 / speed, 2000, 100, 4)
    if stage == "teach":
        return Cost(taught * _BASE_USE / 10 / speed, 2000 + taught / 200, taught / 500, 3)
    trained = taught / 5 + 3 * (train.semcor_share * _SEMCOR_USES + tables)
    uses = train.epochs * trained if stage == "tune" else _SEMCOR_USES / 2
    mb = 1500 + (2 + threads) * checkpoint.megabytes + taught / 400
    return Cost(_forward_pass(plan, checkpoint, uses, threads).seconds, mb, 10, 3)


def _of_uses(stage: str, sizes: Sizes, job: Wildcards, inputs: Folders, threads: int) -> Cost:
    """Estimate a stage whose work goes by words and their uses."""
    plan, config = sizes.plan, sizes.plan.config
    shard = job.get("shard") or _MAKES.get(stage, "") + job.get("number", "")
    shards = [path.name for name in ("uses", "merged") for path in inputs.get(name, ())]
    words, uses = sizes.load([shard] if shard else shards or plan.shards)
    models = len({path.parent for n in ("vectors", "senses") for path in inputs.get(n, ())})
    pairs = uses**2 / max(words, 1)  # of uses, within the words
    width = _width(plan, job["model"]) if "model" in job else 0
    vectors = Cost(uses / 6000, 50, uses * width / 2**18 + words / 200, words)
    match stage:
        case _ if stage in _MAKES or stage == "uses":
            of_data = stage in ("uses", "text_sample", "label_uses", "occurrences")
            source = "data" if of_data else str(plan.background)
            text, whole = sizes.tokens(source) / 1e6, FORMATS[plan.source(source).format].ready_made
            seconds = (4 if whole else 0.15 + words / 2000) * text + uses / 2000
            mb = 100 * text if whole else 150 + uses / 500
            return Cost(seconds, mb, uses / 4000 + words / 200, words)
        case "embed":
            names = plan.encoders[job["encoder"]]
            folders = {str(getattr(plan.models[name], "layers", "")): name for name in names}
            widths = sum(_width(plan, safe_name(name)) for name in folders.values())
            files = (words + 0.5) * len(folders)
            cost = _forward_pass(plan, plan.encoder(job["encoder"])[1], uses, threads)
            return cost._replace(disk=uses * widths / 2**18 + files / 200, files=files)
        case "plugin_vectors":  # A guess: that it is like BERT.
            return vectors._replace(seconds=uses * _BASE_USE / _speed(plan, threads), mb=1500)
        case "context_sums" | "second_order" | "period_vectors" | "concatenate" | "vectors":
            return vectors._replace(mb=0)
        case "cluster" | "follow" | "cluster_runs":
            pseudowords = config.pseudowords
            runs = pseudowords.runs / 10 if stage == "cluster_runs" and pseudowords else 1
            seconds = 2 + runs * (words / 50 + uses * (300 + width) / 1.5e6 + pairs / 1e6)
            return Cost(seconds, 50 + pairs / max(words, 1) / 40_000, words / 300, words)
        case "assess":
            return Cost(uses / 800 * len(plan.compared) ** 0.5, 50, words / 200, 2 * words)
        case "near_words":  # The common words take as long as 100 uses, and a word's senses as 25.
            checkpoint = plan.checkpoints[config.primary_model]
            return _forward_pass(plan, checkpoint, 100 + 25 * words, threads)._replace(
                disk=6, files=words
            )
        case "describe":
            guesses = getattr(plan.sense_models.get(config.primary_model), "guesses", False)
            return Cost(uses / 1000 + 10 * guesses, 50 + 550 * guesses, uses / 12_000, words)
        case "count":
            uses = sizes.load([f"all{shard}"]).uses
            return Cost(words / 5 + uses / 2000, 200, uses / 20_000, words)
        case "audit" | "rivals":
            numbers = [shard] if stage == "audit" else plan.shards
            uses = sizes.load([f"all{number}" for number in numbers]).uses
            return Cost(1 + uses / 50_000, 100 + uses / 2000, 0.1, 4)
        case "compound_senses" if study := config.compounds:
            items = min(uses, study.max_items)
            clusters = sum(range(study.senses[0], study.senses[1] + 1))
            return Cost(items * clusters * width / 5e7, items * width / 60_000, items / 20_000, 3)
        case "score":
            seconds = uses * models * len(plan.compared) / 8000
            return Cost(seconds, 50, words * models / 500, words + 1)
        case "decide" | "record":
            seconds = 0.5 * (stage == "decide")
            return Cost(seconds, 50, 0.01 + words * len(plan.models) / 4000, 2)
        case "evaluate":
            return Cost(0.5 + uses * max(models, 1) / 5000, 50, words * models / 5000, 4)
        case "experiment" | "compounds":
            return Cost(2 + uses * max(models, 1) / 5000, 150, 0.15, 5)
        case "present":
            return Cost(0.2 + uses / 8000, 50, words / 40 + uses / 8000, words)
        case "tables":
            return Cost(words / 1000, 50 + words / 50, uses / 4000, 16)
        case "report":
            return Cost(0.5 + words / 500, 50, 0.2 + uses / 1000, 2 * words + 8)
    return Cost(0, 50)


_MAKES = {  # the shards of uses, by the stage that makes them
    "text_sample": Content.TEXT_SAMPLE,
    "random_words": Content.RANDOM_WORDS,
    "pseudoword_uses": Content.PSEUDOWORDS,
    "relative_uses": Content.RELATIVES,
    "label_uses": Content.EXAMPLES,
    "occurrences": Content.EVERY_OCCURRENCE,
}


def _words(millions: float, most: int) -> float:
    return min(most, 7000 * millions**0.7)


def _cells(millions: float, window: int, most_words: int) -> float:
    """Millions of pairs of words that occur together."""
    pairs = 1.3 * (millions * min(window, 12) ** 0.8) ** 0.8
    return pairs / (1 + pairs * 2e6 / _words(millions, most_words) ** 2) if pairs else 0


def _vocabulary_uses(sizes: Sizes) -> float:
    """Estimate how many uses discovery reads."""
    discovery, tokens = sizes.plan.config.discovery, sizes.tokens("data")
    assert discovery
    return 100 * min(discovery.most_words, 14 * (tokens / discovery.min_uses / 100) ** 0.65)


def _forward_pass(plan: Plan, checkpoint: Checkpoint, uses: float, threads: int) -> Cost:
    layers, width = _shape(checkpoint.folder)
    seconds = uses * _BASE_USE * (0.01 + layers / 12 * (width / 768) ** 2)
    speed = _speed(plan, threads) * (2 if plan.config.compute.precision == "bfloat16" else 1)
    mb = _TORCH_MB + 1.5 * checkpoint.megabytes + 100 * threads
    return Cost(_TORCH_SECONDS + seconds / speed, mb)


def _speed(plan: Plan, threads: int) -> int:
    return _GPU_CORES if plan.on_gpu else threads


def _width(plan: Plan, folder: str) -> int:
    """Give the length of a use's vector."""
    model, checkpoint = plan.model(folder), plan.checkpoints.get(plan.model_names[folder])
    return _shape(checkpoint.folder)[1] if checkpoint else getattr(model, "dimensions", 768)


@cache
def _shape(folder: Path) -> tuple[int, int]:
    """An encoder's layers and their width. Where it has another name for that, BERT base's."""
    shape = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    return layer_count(folder), shape.get("hidden_size", 768)
