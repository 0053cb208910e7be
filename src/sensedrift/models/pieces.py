"""From a marked text to an encoder's input."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

from tokenizers import Encoding
from transformers import PreTrainedTokenizerBase

from sensedrift.marked import Marked, Wanted

WORD_START_MARKS = "▁Ġ"  # Alone, they are pieces that stand for a space.


class Rider(NamedTuple):
    """Pieces that read a text in a word's stead. Nothing reads them, so they share its pass."""

    ids: list[int]
    word: list[int]  # its positions


class Passage(NamedTuple):
    ids: list[int]
    words: list[list[int]]  # Those whose vectors are wanted, by their positions in `ids`.
    riders: tuple[Rider, ...] = ()

    @property
    def length(self) -> int:
        return len(self.ids) + sum(len(rider.ids) for rider in self.riders)

    @property
    def outputs(self) -> list[list[int]]:
        """The places of the words, and then those of the riders, which follow the text."""
        ends = accumulate((len(rider.ids) for rider in self.riders), initial=len(self.ids))
        return [*self.words, *(list(range(*span)) for span in pairwise(ends))]

    @property
    def positions(self) -> list[int]:
        """The position ids. A rider that is longer than its word repeats the last one."""
        riding = (
            rider.word[min(i, len(rider.word) - 1)]
            for rider in self.riders
            for i in range(len(rider.ids))
        )
        return [*range(len(self.ids)), *riding]

    def masking(self, words: Iterable[list[int]], mask: int) -> Self:
        return self._replace(riders=tuple(Rider([mask] * len(word), word) for word in words))


def to_passages(
    tokenizer: PreTrainedTokenizerBase, texts: list[Marked], max_length: int
) -> list[Passage]:
    """Tokenize the texts, and cut one that is too long to a window centred on its target.

    A target that the tokenizer drops leaves a passage without words.
    """
    passages = []
    for marked, encoding in zip(texts, encode(tokenizer, [t.text for t in texts]), strict=True):
        ids, (target,) = encoding.ids, places_of(encoding, [(marked.start, marked.end)])
        if not target:
            passages.append(Passage([], []))
            continue
        body = [i for i, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
        room = min(len(body), max_length - (len(ids) - len(body)))
        centre = (target[0] + target[-1] + 1) // 2
        first = min(max(centre - room // 2, body[0]), body[-1] + 1 - room)
        window = ids[: body[0]] + ids[first : first + room] + ids[body[-1] + 1 :]
        word = [i - first + body[0] for i in target if first <= i < first + room]
        passages.append(Passage(window, [word]))
    return passages


def with_riders(
    tokenizer: PreTrainedTokenizerBase, texts: list[Wanted], max_length: int
) -> list[tuple[Passage, list[bool]]]:
    """Tokenize each text for one pass, in which each word rides as its lemma and then as a mask.

    The flags tell which words ride. One that the tokenizer drops, or that lies too far, does not.
    """
    lemmas = sorted({lemma for text in texts for lemma in text.lemmas})
    pieces = dict(zip(lemmas, pieces_of(tokenizer, lemmas), strict=True))
    passages = []
    for text, encoding in zip(texts, encode(tokenizer, [t.text for t in texts]), strict=True):
        ids = encoding.ids[:-1][: max_length - 1] + encoding.ids[-1:]
        riders, read = list[Rider](), []
        for word, lemma in zip(places_of(encoding, text.spans), text.lemmas, strict=True):
            read.append(bool(word and pieces[lemma]) and word[-1] < len(ids) - 1)
            masks = [tokenizer.mask_token_id] * len(word)
            riders += [Rider(pieces[lemma], word), Rider(masks, word)] * read[-1]
        passages.append((Passage(ids, [], tuple(riders)), read))
    return passages


def pieces_of(tokenizer: PreTrainedTokenizerBase, words: list[str]) -> list[list[int]]:
    """Each word's ids, as it stands after a space."""
    codes = zip(words, encode(tokenizer, [f" {word}" for word in words]), strict=True)
    return [[coded.ids[at] for at in places_of(coded, [(0, 1 + len(w))])[0]] for w, coded in codes]


def encode(tokenizer: PreTrainedTokenizerBase, texts: list[str]) -> list[Encoding]:
    return tokenizer(texts, split_special_tokens=True, verbose=False).encodings if texts else []


def places_of(encoding: Encoding, spans: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The positions of the pieces that overlap each span of characters."""
    pieces = zip(encoding.sequence_ids, encoding.tokens, encoding.offsets, strict=True)
    real = [
        (place, *offsets)
        for place, (sequence, token, offsets) in enumerate(pieces)
        if sequence is not None and token.strip(WORD_START_MARKS)
    ]
    return [[place for place, a, b in real if a < end and b > start] for start, end in spans]
