"""The keys for where and how the work is done."""

from typing import Literal

from pydantic import Field

from sensedrift.sections.section import AnyPath, Section


class Compute(Section):
    """Of these, only `device` and `precision` touch the numbers, and only by rounding."""

    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """Or `cpu`, `cuda`, `cuda:N` or `mps`. With `cuda`, a cluster's transformer jobs ask for a
    GPU."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """`auto` takes bfloat16 where the hardware has instructions for it, but not on a machine with
    Slurm."""
    cache: AnyPath | None = None
    """A folder that [studies share](clusters.md#one-cache-for-many-studies). By default
    `SENSEDRIFT_CACHE`, or else `results/cache`."""
    shards: int = Field(1, ge=1, le=1000)
    """How many jobs share the targets, and discovery's reading. More pay off on a cluster."""
    count_jobs: int = Field(1, ge=1, le=1000)
    """How many jobs share the rows of the co-occurrence matrix."""
    memory_mb: int = Field(2000, ge=1)
    """Sizes the blocks of that matrix. A job needs up to this much, plus about 500 MB."""
