"""How the SVD's work divides among threads. The rules need it, without loading numba."""

LANES = 32  # Columns a thread. A fixed number keeps the result the same for any thread count.


def lanczos_width(dimensions: int) -> int:
    """How many columns a pass over the matrix multiplies."""
    return 2 * LANES * max(1, round(dimensions / 100))
