"""How the SVD's work divides among threads. The rules need it, without loading numba."""

LANES = 32  # columns that one thread sums


def lanczos_width(dimensions: int) -> int:
    """How many columns a pass over the matrix multiplies."""
    return 2 * LANES * max(1, round(dimensions / 100))
