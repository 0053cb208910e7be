"""Word vectors from a user's file: word2vec's, GloVe's or gensim's."""

import re
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from sensedrift.errors import InputError, first_line
from sensedrift.models.type_vectors.pickles import load_gensim
from sensedrift.models.type_vectors.store import write_type_vectors
from sensedrift.text.files.opening import content_suffix, open_binary

Loaded = tuple[list[str], NDArray[np.float32]]

_DECIMAL_AT_END = re.compile(rb"\s-?\d+\.\d+$")  # of a line with a number too many
_LARGEST = 1e6  # Letters that are read as a number give about 1e27.


def convert(path: Path, folder: Path, *, encoding: str, unicode_errors: str) -> None:
    """Store the file as type vectors."""
    try:
        if (suffix := content_suffix(path)) in (".kv", ".model", ".wordvectors"):
            saved = load_gensim(path)
            words, vectors = _unpacked(getattr(saved, "wv", saved))
        else:
            words, vectors = (_binary if suffix == ".bin" else _text)(path)
            words = [word.encode("latin-1").decode(encoding, unicode_errors) for word in words]
    except UnicodeDecodeError:
        raise InputError(
            f"{path} has a word that is not {encoding}. In this model's settings, name the "
            'file\'s encoding or set "unicode_errors: replace".'
        ) from None
    except (ValueError, EOFError, AttributeError) as error:
        raise InputError(f"{path} is not a whole vector file: {first_line(error)}.") from None
    write_type_vectors(folder, words, vectors)


def _unpacked(vectors: KeyedVectors) -> Loaded:
    """The words and vectors, less the None that gensim appends for each repeated word."""
    words = [str(word) for word in vectors.index_to_key if word is not None]
    return words, vectors.vectors[: len(words)]


def _binary(path: Path) -> Loaded:
    """Read word2vec's binary format. A space ends a word, so one within shifts the later bytes."""
    loaded = KeyedVectors.load_word2vec_format(str(path), binary=True, encoding="latin-1")
    words, vectors = _unpacked(loaded)
    sound = (vectors.max(axis=1) < _LARGEST) & (vectors.min(axis=1) > -_LARGEST)
    if not sound.all():
        row = int(sound.argmin())
        raise InputError(
            f'{path}: word {row + 1:,}, "{words[row]:.40}", has no sound vector. If the word has a '
            "space, which this format cannot hold, write _ for that, or save the file as text."
        )
    return words, vectors


def _text(path: Path) -> Loaded:
    """Read the text format. A line's last numbers are its vector, so its word may have spaces."""
    with open_binary(path) as file:
        top = [line.split() for line in (file.readline(2**20), file.readline(2**20))]
        has_header = len(top[0]) == 2 and all(map(bytes.isdigit, top[0]))
        size = int(top[0][1]) if has_header else min(len(cells) for cells in top if cells) - 1
        file.seek(0)
        count = sum(bool(line.strip()) for line in file) - has_header
        if has_header and count != int(top[0][0]):
            raise ValueError(f"it has {count:,} lines of words. A binary file must end in .bin")
        file.seek(0)
        rows, vectors = dict[str, None](), np.empty((count, size), np.float32)
        for number, line in enumerate(file, 1):
            if line.strip() and number > has_header:
                word, *values = line.rsplit(None, size)
                try:
                    (vectors[len(rows)],) = np.array(values, np.float32).reshape(1, size)
                    if _DECIMAL_AT_END.search(word):
                        raise ValueError
                except ValueError:
                    raise ValueError(f"line {number} is not a word and {size} numbers") from None
                rows.setdefault(word.decode("latin-1"))
    return list(rows), vectors[: len(rows)]
