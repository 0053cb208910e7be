"""word2vec through gensim, trained on a corpus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from sensedrift.models.type_vectors.store import write_type_vectors
from sensedrift.models.type_vectors.vocabulary import BREAK, frequent_words, streams


@dataclass
class _Corpus:
    """The sentences as lists of words, which gensim can iterate once an epoch."""

    folder: Path
    words: list[str]

    def __iter__(self) -> Iterator[list[str]]:
        names = np.array(self.words, dtype=object)
        for stream in streams(self.folder):
            stream = stream[stream < len(names)]
            breaks = np.flatnonzero(stream == BREAK)
            for start, end in zip(breaks[:-1] + 1, breaks[1:], strict=True):
                if start < end:
                    yield names[stream[start:end]].tolist()


@dataclass
class _Epochs(CallbackAny2Vec):
    """Report from the caller's thread, where an exception can stop the training."""

    progress: Callable[[int], None]
    done: int = 0

    def on_epoch_begin(self, model: Word2Vec) -> None:
        self.progress(self.done)
        self.done += 1


def train(
    vocabulary_folder: Path,
    folder: Path,
    *,
    dimensions: int,
    window: int,
    epochs: int,
    vocabulary: int,
    min_count: int,
    seed: int,
    workers: int = 1,
    progress: Callable[[int], None] = lambda epoch: None,
) -> None:
    """Skip-gram with negative sampling. With more than one worker, each run differs."""
    table = frequent_words(vocabulary_folder, vocabulary=vocabulary, min_count=min_count)
    counts = dict(zip(table["word"].to_pylist(), table["count"].to_pylist(), strict=True))
    model = Word2Vec(
        vector_size=dimensions, window=window, min_count=1, sg=1, seed=seed, workers=workers
    )
    model.build_vocab_from_freq(counts)
    corpus = _Corpus(vocabulary_folder, list(counts))
    model.train(
        corpus, total_words=sum(counts.values()), epochs=epochs, callbacks=[_Epochs(progress)]
    )
    write_type_vectors(folder, model.wv.index_to_key, model.wv.vectors)
