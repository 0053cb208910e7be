"""The keys for where and how the work is done."""

from typing import Literal

from pydantic import Field

from sensedrift.config.section import AnyPath, Section


class Compute(Section):
    """Where the work is done. Only `device` and `precision` affect the results, by rounding."""

    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """What runs the transformers: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`. With `cuda`, their jobs
    on a cluster ask for a GPU."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """`auto` takes bfloat16 where the hardware has instructions for it, but not on a machine with
    Slurm."""
    cache: AnyPath | None = None
    """A folder that [studies share](running.md#one-cache-for-many-studies). By default
    `SENSEDRIFT_CACHE`, or else `results/cache`."""
    shards: int = Field(1, ge=1, le=1000)
    """How many jobs share the targets, and discovery's reading. From 1,000 targets on, the default
    is 4. More pay off on a cluster."""
    count_jobs: int = Field(1, ge=1, le=1000)
    """How many jobs share the rows of the co-occurrence matrix."""
    memory_mb: int = Field(2000, ge=1)
    """The memory for a block of that matrix. A job needs up to this much, plus about 500 MB."""
