"""From targets to their places in a part of a corpus, and from a place to a use."""

from collections.abc import Callable, Iterator

import numpy as np

from sensedrift.config.sources import Target
from sensedrift.marked import Marked
from sensedrift.text.language.text import Language
from sensedrift.text.language.tokens import token_spans
from sensedrift.text.records import Use
from sensedrift.text.sentences import Sentences
from sensedrift.uses.matching import Index, Positions, patterns

# For a part: the first token and the length of each target's matches.
Finder = Callable[[Sentences], Iterator[tuple[Positions, Positions]]]

_AROUND = 500  # characters of the sentence before a use, and of that after it


def finder(targets: list[tuple[Target, Target | None]], language: Language) -> Finder:
    """Build a finder of the targets, which skips matches within the word paired with each."""
    spellings = [[(t, patterns(t)) for t in pair if t] for pair in targets]
    words = {word for pair in spellings for _, phrases in pair for p in phrases for word in p}

    def find(part: Sentences) -> Iterator[tuple[Positions, Positions]]:
        index = Index(part, words, language)
        for wanted, *outside in spellings:
            starts, lengths = index.find(*wanted)
            for first, length in (index.find(*longer) for longer in outside):
                covered = [first[length > n] + n for n in range(length.max(initial=1))]
                free = ~np.isin(starts, np.concatenate(covered))
                starts, lengths = starts[free], lengths[free]
            yield starts, lengths

    return find


def use_at(part: Sentences, start: int, length: int, lemma: str) -> Use:
    """Build the use at a token. With an empty `lemma`, the token keeps its own."""
    index = int(part.sentence_at(np.asarray(start)))
    sentence, first = part.sentence(index), start - int(part.starts[index])
    stop, offset = first + length, part.rows["offset"][index].as_py() + first
    forms = [token.form for token in sentence.tokens]
    lemmas = [token.lemma for token in sentence.tokens]
    lemma = lemma or lemmas[first] or forms[first]
    if sentence.text is None:
        word = " ".join(filter(None, forms[first:stop])) or lemma
        token = Marked.between(forms[:first], word, forms[stop:])
    else:
        spans = token_spans(sentence.text, forms[:stop])
        token = Marked(sentence.text, spans[first][0], spans[-1][1])
    in_lemmas = Marked.between(lemmas[:first], lemma, lemmas[stop:])
    tags = [neighbour.pos for neighbour in sentence.tokens[:first] + sentence.tokens[stop:]]
    names = tags.count("name") if any(tags) else None
    use_id = f"{sentence.origin.document}#{offset}"
    before, after = part.around(index)
    before = before if len(before) <= _AROUND else f"… {before[-_AROUND:].split(' ', 1)[-1]}"
    after = after if len(after) <= _AROUND else f"{after[:_AROUND].rsplit(' ', 1)[0]} …"
    return Use(use_id, sentence.origin, token, in_lemmas, names=names, before=before, after=after)
