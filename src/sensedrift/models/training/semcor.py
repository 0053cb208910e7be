"""Sense-labelled uses from SemCor, from WordNet's example sentences, and from the user."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sensedrift.marked import Marked
from sensedrift.models.goals import Meaning, meaning_of
from sensedrift.models.training.labels import Labelled, lemma_in
from sensedrift.text.records import Use

_QUOTES = {"``": '"', "''": '"'}


def semcor_uses(semcor: Any, wordnet: Any) -> Iterator[Labelled]:
    """Yield the uses, less names, of SemCor's two parts in which all content words are labelled."""
    by_key = {lemma.key(): lemma for synset in wordnet.all_synsets() for lemma in synset.lemmas()}
    for file in semcor.fileids():
        for sentence in semcor.xml(file).iter("s") if not file.startswith("brownv") else ():
            words = [_QUOTES.get(w.text, w.text or "").replace("_", " ") for w in sentence]
            for index, word in enumerate(sentence):
                key = f"{word.get('lemma')}%{word.get('lexsn', '').split(';')[0]}"
                if key in by_key and not word.get("pn"):
                    marked = Marked.between(words[:index], words[index], words[index + 1 :])
                    yield _labelled(marked, by_key[key], wordnet)


def example_uses(wordnet: Any) -> Iterator[Labelled]:
    """Yield the uses in WordNet's examples, for the lemmas that have several senses."""
    for synset in wordnet.all_synsets():
        lemmas = {lemma.name().lower().replace("_", " "): lemma for lemma in synset.lemmas()}
        for text in synset.examples():
            for match in re.finditer(r"[\w-]+", text):
                word = match[0].lower()
                lemma = lemmas.get(word) or lemmas.get(wordnet.morphy(word, _pos(synset)))
                if lemma:
                    use = _labelled(Marked(text, *match.span()), lemma, wordnet)
                    yield from [use] if len(use.rivals) > 1 else []


def own_uses(by_target: dict[str, list[Use]], language: str) -> Iterator[Labelled]:
    """Yield the user's uses that have a gold sense."""
    for target, uses in sorted(by_target.items()):
        senses = {use.gold_sense: f"{target}: {use.gold_sense}" for use in uses if use.gold_sense}
        rivals = tuple(sorted(senses.values()))
        for use in sorted(uses, key=lambda use: use.id):
            if sense := senses.get(use.gold_sense or ""):
                yield Labelled(use.token, lemma_in(language, target), sense, rivals, sense)


def _labelled(marked: Marked, lemma: Any, wordnet: Any) -> Labelled:
    rivals = [rival.synset().name() for rival in wordnet.lemmas(lemma.name(), _pos(lemma.synset()))]
    name, sense = lemma.name().lower().replace("_", " "), lemma.synset().name()
    senses = tuple(dict.fromkeys([*rivals, sense]))
    return Labelled(marked, name, sense, senses, lemma.synset().lexname())


def _pos(synset: Any) -> str:
    return str(synset.pos().replace("s", "a"))  # Satellites are adjectives too.


def meanings_of(uses: list[Labelled], custom: list[Labelled], wordnet: Any) -> dict[str, Meaning]:
    """The meanings of the uses' senses and rivals. The user's `custom` ones have no definition."""
    texts = defaultdict(list)
    for use in custom:
        texts[use.sense].append(use.marked.text)
    return {
        sense: Meaning(texts[sense], []) if sense in texts else meaning_of(wordnet.synset(sense))
        for sense in sorted({sense for use in uses for sense in use.rivals})
    }
