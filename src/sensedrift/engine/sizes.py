"""How many tokens, words and uses a job will get: counted where they exist, and else guessed."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

from sensedrift.config.formats import FORMATS
from sensedrift.config.schema import USES_PER_PERIOD
from sensedrift.layout import WORK
from sensedrift.store import manifests
from sensedrift.store.manifests import Manifest
from sensedrift.store.shards import Content, Shard
from sensedrift.study.planning.plan import Plan

STORED_TOKEN = 4.5e-6  # MB
_SOTU_TOKENS = 2_200_000
_PACKED = {".gz": 3, ".zip": 3, ".tgz": 3, ".bz2": 4, ".xz": 4, ".zst": 3.5, ".parquet": 2.5}
_TARGET_RATE = 1e-4  # a target's share of the tokens


class Load(NamedTuple):
    """The words and uses of some shards. A block of occurrences counts as a word."""

    words: float = 0
    uses: float = 0


@dataclass
class Sizes:
    plan: Plan
    root: Path
    is_current: Callable[[Manifest], bool] = lambda manifest: True
    _counted: dict[str, Load] = field(default_factory=dict)

    def tokens(self, source: str, job: int | None = None) -> float:
        """Count the tokens of one job that reads the source, or of them all."""
        groups = self.plan.file_groups[source]
        if job is None:
            return sum(self.tokens(source, number) for number in range(len(groups)))
        if made := self._made(WORK / "corpus" / source / str(job)):
            return made.size / 2**20 / STORED_TOKEN
        if not (files := groups[job]):
            return _SOTU_TOKENS
        size = sum(self.plan.sizes[str(file)] * _PACKED.get(file.suffix, 1) for file in files)
        return size / FORMATS[self.plan.source(source).format].token_bytes

    def load(self, shards: Iterable[str]) -> Load:
        return Load(*map(sum, zip(*map(self._load, shards), strict=True)))

    def _made(self, folder: Path) -> Manifest | None:
        manifest = manifests.read(self.root / folder)
        return manifest if manifest and self.is_current(manifest) else None

    def _load(self, shard: str) -> Load:
        if shard not in self._counted and (made := self._made(folder := WORK / "uses" / shard)):
            files = [self.root / folder / name for name in made.files if name.endswith(".parquet")]
            try:
                rows = [pq.read_metadata(file).num_rows for file in files]
            except (OSError, ValueError):  # The run will mend it.
                return self._guess(shard)
            self._counted[shard] = Load(len(rows), sum(rows))
        return self._counted.get(shard) or self._guess(shard)

    def _guess(self, shard: str) -> Load:
        plan, config = self.plan, self.plan.config
        content, number = Shard.named(shard)
        shares, per_period = config.compute.shards, config.sample_size or USES_PER_PERIOD
        match content:
            case Content.TEXT_SAMPLE:
                return Load(1, 500)
            case Content.RANDOM_WORDS:
                words = config.random_count / shares
                return Load(words, words * len(plan.periods) * _zipf_mean(30, per_period))
            case Content.PSEUDOWORDS if pseudo := config.pseudowords:
                words = (len(plan.pairs) or pseudo.count) / shares
                common = _TARGET_RATE / 10 * self.tokens(str(plan.background))
                # Listed ones drop out.
                rare = common**2 / pseudo.min_uses if plan.pairs else pseudo.min_uses
                each = min(pseudo.max_uses, common if common > pseudo.min_uses else rare)
                return Load(words, 2 * words * each)
            case Content.RELATIVES if study := config.compounds:
                words, uses = self._load(number)
                uses = min(study.max_items / shares, 2 * uses) * len(study.settings)
                return Load(6 * words, uses)
            case Content.EXAMPLES:
                labels = plan.labels_in(number)
                return Load(len(labels), sum(map(len, labels.values())))
            case Content.EVERY_OCCURRENCE:
                words, uses = self._load(number)
                uses = max(uses, words * _TARGET_RATE * self.tokens("data"))
                return Load(2 * words + uses / 2000, uses)
        words, each = len(plan.shards[number]) + plan.discovered / shares, float(plan.most_uses)
        return Load(words, words * each)


def _zipf_mean(least: float, most: float) -> float:
    """Give the mean uses of the words that have at least `least`, taking `most` at most."""
    return min(least, most) * (1 + math.log(max(1, most / least)))
