from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from projects import documents, ingest_text, uses_in
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import svds

from sensedrift.errors import InputError
from sensedrift.models.context_sum import context_sums, context_words
from sensedrift.models.type_vectors import cooccurrence, vocabulary, word2vec
from sensedrift.models.type_vectors.blocks import Matrix
from sensedrift.models.type_vectors.cooccurrence import Tally, count_blocks
from sensedrift.models.type_vectors.ppmi import ppmi, ppmi_blocks
from sensedrift.models.type_vectors.products import gram_product, product
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.type_vectors.svd import truncated_svd
from sensedrift.models.type_vectors.vector_files import convert
from sensedrift.models.type_vectors.vocabulary import (
    BREAK,
    build_vocabulary,
    inverse_document_frequency,
)
from sensedrift.store.files import read_header, read_table
from sensedrift.text import sentences

TEXT = " ".join(row["text"] for row in documents())


def count(streams, size, window, *, threads=1, frequencies=None):
    if frequencies is None:
        words = np.concatenate(streams)
        frequencies = np.bincount(words[words != BREAK], minlength=size)[:size]
    readers = [stream.copy for stream in streams]
    return Tally(readers, frequencies, range(size), window, threads).block(range(size))


def in_blocks(matrix, rows):
    return [matrix[first : first + rows].copy for first in range(0, matrix.shape[0], rows)]


def counted(folder, text, window=20):
    parts = ingest_text(folder, text)
    build_vocabulary(parts, folder, level="lemma")
    words = read_table(folder / "words.parquet")["word"].to_pylist()
    return parts, words, count(list(vocabulary.streams(folder)), len(words), window).toarray()


def test_table_1_of_the_thesis(tmp_path):
    _, words, matrix = counted(
        tmp_path, "dance club party\n\ndance party\n\nplay football game\n\nfootball game"
    )
    rows = {
        word: matrix[words.index(word), [words.index("party"), words.index("game")]].tolist()
        for word in words
    }
    expected = {"dance": [2, 0], "club": [1, 0], "play": [0, 1], "football": [0, 2]}
    assert {word: rows[word] for word in expected} == expected


def test_the_second_order_vector_of_drink_in_the_thesis(tmp_path):
    parts, words, matrix = counted(tmp_path, "dance club party\n\ndrink club dance\n\nplay game")
    types = TypeVectors(pa.array(words), matrix[:, [words.index("party"), words.index("game")]])
    (use,) = uses_in(parts, "drink")
    assert types.vectors[words.index("drink")].tolist() == [0, 0]
    assert context_sums([context_words(use, "lemma", 20)], types).tolist() == [[2, 0]]


@given(
    st.lists(st.lists(st.integers(0, 140), max_size=30), max_size=20),
    st.integers(1, 25),
    st.integers(1, 130),
    st.integers(1, 3),
)
def test_counts_equal_a_plain_loop(corpus, window, size, threads):
    expected = Counter(
        (a, b)
        for words in corpus
        for i, a in enumerate(words)
        for j, b in enumerate(words)
        if 0 < abs(i - j) <= window and max(a, b) < size
    )
    streams = [
        np.array([BREAK] + [w for words in part for w in [*words, BREAK]], np.int32)
        for part in (corpus[:2], corpus[2:5], corpus[5:])
    ]
    matrix = count(streams, size, window, threads=threads)
    assert dict(matrix.todok().items()) == expected
    assert matrix.has_sorted_indices


def test_a_corpus_that_could_overflow_32_bits_is_counted_in_64():
    streams = [np.array([BREAK, 0, 2, 0, BREAK], np.int32)]
    matrix = count(streams, 3, 1, frequencies=np.array([2**31, 1, 1]))
    assert matrix.dtype == np.uint64
    assert matrix.toarray().tolist() == [[0, 0, 2], [0, 0, 0], [2, 0, 0]]


@pytest.mark.parametrize("alpha", [1, 0.75])
def test_ppmi_equals_its_formula(alpha):
    counts = np.random.default_rng(0).poisson(0.7, (9, 9))
    counts[0, :3] = 1023, 1024, 5000  # Small ones have their logarithms in a table.
    joint, columns = counts / counts.sum(), counts.sum(axis=0) ** alpha
    with np.errstate(divide="ignore"):
        expected = np.log(joint / np.outer(joint.sum(axis=1), columns / columns.sum())).clip(0)
    result = ppmi(csr_array(counts), counts.sum(axis=1), counts.sum(axis=0), alpha=alpha)
    np.testing.assert_allclose(result.toarray(), expected, atol=1e-6)


def test_the_vocabulary_equals_a_plain_loop_over_any_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(sentences, "PART_TOKENS", 100)
    monkeypatch.setattr(vocabulary, "_BATCH", 3)
    parts = ingest_text(tmp_path, f"{TEXT} Rivers, RIVERS and rivers.")
    build_vocabulary(parts, tmp_path, level="form")
    text = [
        [token.form.lower() for token in part.sentence(row).tokens if token.form[0].isalnum()]
        for part in map(sentences.Sentences.load, parts)
        for row in range(len(part.rows))
    ]
    counts = Counter(word for words in text for word in words)
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    assert len(parts) > 6
    assert read_table(tmp_path / "words.parquet").to_pylist() == [
        {"word": word, "count": counts[word], "sentences": sum(word in words for words in text)}
        for word in ranked
    ]
    assert read_header(tmp_path / "words.parquet")["sentences"] == len(text)
    assert text == [
        [ranked[rank] for rank in stream[start + 1 : end]]
        for stream in vocabulary.streams(tmp_path)
        for start, end in pairwise(np.flatnonzero(stream == BREAK))
    ]


def stored(folder, name, *, window=3, memory_mb=99, jobs=1, threads=1):
    folders = [folder / f"{name}{job}" for job in range(jobs)]
    options = {"window": window, "memory_mb": memory_mb, "jobs": jobs, "threads": threads}
    for job, own in enumerate(folders):
        count_blocks(folder, own, vocabulary=9999, min_count=1, job=job, **options)
    return Matrix(folders)


@pytest.mark.parametrize("jobs", [1, 3, 200])  # More jobs than words leave some without rows.
def test_parts_blocks_and_jobs_equal_one_piece_in_memory(tmp_path, monkeypatch, jobs):
    text = f"{TEXT}\n\nAardvark\n\nZzz"  # Two rows are empty.
    whole = counted(tmp_path / "whole", text, window=3)[2]
    key = stored(tmp_path / "whole", "counts").in_key()
    assert stored(tmp_path / "whole", "wider", window=4).in_key() != key
    monkeypatch.setattr(sentences, "PART_TOKENS", 200)
    monkeypatch.setattr(cooccurrence, "BLOCK_CELLS", 50)
    assert len(counted(tmp_path, text)[0]) > 2

    matrix = stored(tmp_path, "counts", jobs=jobs, threads=2)
    assert len(matrix.blocks) > 3
    assert matrix.in_key() == key
    np.testing.assert_array_equal(vstack([block for _, block in matrix]).toarray(), whole)
    expected = ppmi(csr_array(whole), whole.sum(axis=1), whole.sum(axis=0), alpha=0.75)
    weighted = vstack([read() for read in ppmi_blocks(matrix, alpha=0.75)])
    np.testing.assert_array_equal(weighted.toarray(), expected.toarray())


def test_little_memory_takes_more_passes_for_the_same_counts(tmp_path):
    words = np.random.default_rng(0).integers(900, size=(1000, 20))
    text = "\n\n".join(" ".join(f"w{word}" for word in row) for row in words)
    whole = counted(tmp_path, text)[2]
    matrix = stored(tmp_path, "counts", window=20, memory_mb=1)
    assert len(list(tmp_path.glob("counts0/cells-*"))) == 3
    np.testing.assert_array_equal(vstack([block for _, block in matrix]).toarray(), whole)


@pytest.mark.parametrize("width", [1, 64, 70])
def test_products_equal_numpys_and_no_cut_or_thread_changes_a_bit(width):
    rng = np.random.default_rng(0)
    density = np.linspace(1, -0.2, 60)[:, None]  # from full rows, in several tiles, to empty ones
    dense = (rng.random((60, 3000)) < density) * rng.random((60, 3000), np.float32)
    matrix, vectors = csr_array(dense), rng.standard_normal((3000, width), np.float32)
    once = dense.astype(float) @ vectors
    for multiply, expected in (product, once), (gram_product, dense.T @ once):
        found = multiply([matrix.copy], vectors, 1)
        np.testing.assert_allclose(found, expected, atol=1e-5 * np.abs(expected).max())
        np.testing.assert_array_equal(multiply(in_blocks(matrix, 7), vectors, 3), found)


@pytest.mark.parametrize("size", [200, 1500])  # dense, and streamed
def test_svd_agrees_with_arpack(size):
    rng = np.random.default_rng(0)
    decay = np.arange(1, size + 1) ** -0.5
    matrix = csr_array(
        (rng.random((size, size)) < 0.05) * rng.random((size, size)) * decay, dtype=np.float32
    )
    left, values = truncated_svd(in_blocks(matrix, 70), size, 20)
    expected_left, expected, _ = svds(matrix.astype(float), 20, rng=rng)
    np.testing.assert_allclose(values, expected[::-1], rtol=1e-3)
    assert np.linalg.svd(left.T @ expected_left, compute_uv=False).min() > 0.99
    np.testing.assert_array_equal(
        truncated_svd(in_blocks(matrix, 99), size, 20, threads=2)[0], left
    )


@pytest.mark.parametrize("size", [10, 1500])
def test_svd_of_a_low_rank_matrix_has_no_noise_dimensions(size):
    matrix = csr_array(([3, 2], ([0, 4], [1, 5])), (size, size), dtype=np.float32)
    left, values = truncated_svd([matrix.copy], size, 8)
    np.testing.assert_allclose(values, [3, 2], rtol=1e-4)
    assert left.shape == (size, 2)


def test_idf_counts_sentences_and_weights_the_sum(tmp_path):
    counted(tmp_path, "Cat cat dog. Cats fish. Bird cat. Bird.")
    words = pa.array(["Cat", "dog", "unicorn"])
    idf = inverse_document_frequency(tmp_path, words)
    np.testing.assert_allclose(idf, np.log([4 / 3, 4, 4]), rtol=1e-6)
    sums = context_sums(
        [["Cat", "DOG", "dog", "other"], ["other"], []], TypeVectors(words, np.eye(3)), idf
    )
    np.testing.assert_allclose(sums[0], [np.log(4 / 3), 2 * np.log(4), 0], rtol=1e-6)
    assert np.isnan(sums[1:]).all()


def test_a_context_is_words_on_each_side_without_the_target(tmp_path):
    (use,) = uses_in(ingest_text(tmp_path, "One, two cats; plants (were) here too."), "plant")
    assert context_words(use, "lemma", 2) == ["two", "cat", "be", "here"]
    assert context_words(use, "form", 2) == ["two", "cats", "were", "here"]


def test_trained_word2vec_learns_topics_and_repeats_itself(tmp_path):
    counted(tmp_path, TEXT)
    runs = []
    for name in "ab":
        (tmp_path / name).mkdir()
        options = {"dimensions": 16, "window": 5, "epochs": 60, "vocabulary": 99, "min_count": 1}
        word2vec.train(tmp_path, tmp_path / name, seed=1, **options)
        runs.append(TypeVectors.load(tmp_path / name))
    np.testing.assert_array_equal(runs[0].vectors, runs[1].vectors)
    boat, fish, exam = runs[0].vectors[runs[0].rows(["boat", "fish", "exam"])]
    assert boat @ fish > boat @ exam + 0.1


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz", "v.txt", "glove.txt", "v.kv"])
def test_vector_files_are_read_and_memory_mapped(tmp_path, name):
    saved = KeyedVectors(2)
    saved.add_vectors(["Paris", "naïve"], [[3, 4], [0, 2]])
    path = str(tmp_path / name)
    if name == "v.kv":
        saved.save(path)
    else:
        saved.save_word2vec_format(path, binary=".bin" in name, write_header="glove" not in name)
    convert(tmp_path / name, tmp_path, encoding="utf-8", unicode_errors="strict")
    types = TypeVectors.load(tmp_path)
    assert isinstance(types.vectors, np.memmap)
    assert types.rows(["Naïve", "Paris", "x"]).tolist() == [1, 0, -1]
    np.testing.assert_allclose(types.vectors, [[0.6, 0.8], [0, 1]])


def test_a_broken_vector_file_names_the_file_and_the_setting(tmp_path):
    path = tmp_path / "v.txt"
    path.write_bytes(b"2 2\nleaf 1 0\nro\xfft 0 1\n")
    with pytest.raises(InputError, match=r"v\.txt.*unicode_errors: replace"):
        convert(path, tmp_path, encoding="utf-8", unicode_errors="strict")
    convert(path, tmp_path, encoding="utf-8", unicode_errors="replace")
    assert TypeVectors.load(tmp_path).rows(["leaf"]).tolist() == [0]
    path.write_bytes(b"3 2\nleaf 1 0\n")
    with pytest.raises(InputError, match="not a whole vector file"):
        convert(path, tmp_path, encoding="utf-8", unicode_errors="strict")
