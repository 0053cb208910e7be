"""A vector file of Google News's size: converting it once, against loading it in each job."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import typer
from common import processor, timed

from sensedrift.engine.runner import peak_mb
from sensedrift.models.vectors import unit

DIMENSIONS = 300
LOOKED_UP = [f"word_{number}" for number in range(0, 30_000, 3)]


def write(path: Path, words: int) -> None:
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(f"{words} {DIMENSIONS}\n".encode())
        for number in range(words):
            file.write(f"word_{number} ".encode() + rng.random(DIMENSIONS, np.float32).tobytes())


def load_whole(path: Path) -> np.ndarray:
    from gensim.models import KeyedVectors

    return unit(KeyedVectors.load_word2vec_format(str(path), binary=True)[LOOKED_UP])


def convert_once(path: Path) -> None:
    from sensedrift.models.type_vectors.vector_files import convert

    convert(path, path.parent, encoding="utf-8", unicode_errors="strict")


def load_mapped(path: Path) -> np.ndarray:
    from sensedrift.models.type_vectors.store import TypeVectors

    types = TypeVectors.load(path.parent)
    return np.array(types.vectors[types.rows(LOOKED_UP)])


def report(work, path: Path) -> np.ndarray:
    result, seconds = timed(lambda: work(path))
    print(f"{work.__name__}: {seconds:.1f} s, {peak_mb():,} MB", flush=True)
    return result


def main(words: int = 3_000_000) -> None:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "vectors.bin")
        write(path, words)
        print(f"{processor()}; {words:,} random vectors, {path.stat().st_size / 1e9:.1f} GB")
        # A process each, so that each has its own peak of memory.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            expected, _, found = pool.map(
                report, [load_whole, convert_once, load_mapped], [path] * 3
            )
    if not np.allclose(expected, found, atol=1e-6):
        raise SystemExit("The vectors differ.")


if __name__ == "__main__":
    typer.run(main)
