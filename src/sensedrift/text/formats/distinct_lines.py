"""Number the distinct lines of a block of bytes, eight bytes at a time.

Arrow's `dictionary_encode` gives the same answer, but more slowly, and this is most of the
work of reading ukWaC.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_ONES = np.uint64(0x0101010101010101)
_HIGH_BITS, _NEWLINES = np.uint64(0x80) * _ONES, np.uint64(ord("\n")) * _ONES
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ONE, _EIGHT = np.uint64(1), np.uint64(8)


def distinct_lines(block: bytes | memoryview) -> tuple[NDArray[np.int32], bytes]:
    """For each line, which of the distinct lines it is; and those, in order of first appearance.

    The block must be empty or end with a newline.
    """
    padded = np.zeros(len(block) + 8, np.uint8)
    padded[:-8] = np.frombuffer(block, np.uint8)
    # The eight bytes that start at each position, as one number.
    words: NDArray[np.uint64] = np.ndarray(len(block), "<u8", padded, strides=(1,))
    lines = int(np.count_nonzero(padded == ord("\n")))
    ids, text = np.empty(lines, np.int32), np.empty(len(padded), np.uint8)
    copies: NDArray[np.uint64] = np.ndarray(len(block), "<u8", text, strides=(1,))
    slots = np.zeros(1 << max(lines * 5 // 4, 1).bit_length(), np.int32)
    size = _number(words, *_hashes(words, lines), slots, ids, copies)
    return ids, text[:size].tobytes()


@njit(cache=True, nogil=True)
def _up_to_newline(word: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The word's bytes up to and with its first newline, and their number; or all, and 0."""
    differs = word ^ _NEWLINES
    newlines = (differs - _ONES) & ~differs & _HIGH_BITS
    if not newlines:
        return word, np.uint64(0)
    kept = newlines ^ (newlines - _ONE)
    return word & kept, ((kept & _ONES) * _ONES) >> np.uint64(56)  # The product sums the bytes.


@njit(cache=True, nogil=True)
def _hashes(words: NDArray[np.uint64], lines: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Each line's start and hash."""
    starts, hashes = np.empty(lines, np.uint32), np.empty(lines, np.uint32)
    at = np.uint64(0)
    for line in range(lines):
        starts[line], mixed, length = at, np.uint64(0), np.uint64(0)
        while not length:
            word, length = _up_to_newline(words[at])
            mixed = (mixed ^ word) * _ODD
            mixed ^= mixed >> np.uint64(29)
            at += length or _EIGHT
        hashes[line] = (mixed * _ODD) >> np.uint64(32)
    return starts, hashes


@njit(cache=True, nogil=True)
def _number(
    words: NDArray[np.uint64],
    starts: NDArray[np.uint32],
    hashes: NDArray[np.uint32],
    slots: NDArray[np.int32],
    ids: NDArray[np.int32],
    copies: NDArray[np.uint64],
) -> int:
    """Fill `ids`, and `copies` with each new line. `slots` is a hash table of ids plus one."""
    offsets, count = np.zeros(len(ids) + 1, np.uint32), 0
    mask = np.uint32(len(slots) - 1)
    for line in range(len(ids)):
        slot, start, length = np.uint32(hashes[line] & mask), np.uint64(starts[line]), np.uint64(0)
        while slots[slot] and not length:
            source, copy = start, np.uint64(offsets[np.uint32(slots[slot] - 1)])
            while not length:
                word, length = _up_to_newline(words[source])
                if word != _up_to_newline(copies[copy])[0]:
                    slot, length = np.uint32((slot + 1) & mask), np.uint64(0)
                    break
                source, copy = source + _EIGHT, copy + _EIGHT
        if not length:
            copy = np.uint64(offsets[count])
            while not length:
                copies[copy], length = _up_to_newline(words[start])
                start, copy = start + _EIGHT, copy + (length or _EIGHT)
            count += 1
            slots[slot], offsets[count] = count, copy
        ids[line] = slots[slot] - 1
    return int(offsets[count])
