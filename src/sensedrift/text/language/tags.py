"""Each tagset's tags as the few parts of speech that targets can ask for."""

import re
from functools import cache, lru_cache

_PREFIXES = {
    "penn": {
        "np": "name",
        "nnp": "name",
        "nn": "noun",
        "v": "verb",
        "jj": "adjective",
        "rb": "adverb",
    },
    "claws": {"np": "name", "n": "noun", "v": "verb", "j": "adjective", "r": "adverb"}
    | {"aj": "adjective", "av": "adverb"},
    "multext": {"np": "name", "n": "noun", "v": "verb", "a": "adjective", "r": "adverb"},
    "stts": {"ne": "name", "nn": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"},
    "universal": {
        "propn": "name",
        "noun": "noun",
        "verb": "verb",
        "aux": "verb",
        "adj": "adjective",
        "adv": "adverb",
    },
}
_OTHER_UNIVERSAL = ("adp", "cconj", "det", "num", "part", "pron", "punct", "sconj")
_UNIVERSAL = {*_PREFIXES["universal"], *_OTHER_UNIVERSAL}


@cache
def part_of_speech(tag: str, tagset: str) -> str:
    """A tag's part of speech. An ambiguous `jj_nn1` counts as its first, likelier reading."""
    tag = tag.lower() * (tag.lower() != "null")
    return next((pos for prefix, pos in _PREFIXES[tagset].items() if tag.startswith(prefix)), "")


def is_universal(tag: str) -> bool:
    return tag.lower() in _UNIVERSAL


@lru_cache(maxsize=10_000)
def any_part_of_speech(tags: str, language: str) -> str:
    """The part of speech in any tagset, alone or among features, as in `UPosTag=NOUN|Case=Nom`."""
    for word in re.findall("[A-Za-z]+", tags):
        if is_universal(word):
            return part_of_speech(word, "universal")
    if language == "de":
        return part_of_speech(tags, "stts")
    if tags.startswith(("NAM", "NPR")):  # TreeTagger's, for French and Italian
        return "name"
    if re.match("[A-Z][a-z]", tags):  # as Ncmsn
        return part_of_speech(tags, "multext")
    return part_of_speech(tags, "penn") or part_of_speech(tags, "claws")


def count_names(tags: list[str], target: int) -> int | None:
    """Count the proper names beside the target, in tags of any of these tagsets."""
    others = (
        tag.lower().rpartition("_")[2] if tag[-1:].isupper() else tag.lower()
        for index, tag in enumerate(tags)
        if index != target
    )
    names = sum(tag == "ne" or tag.startswith(("np", "nnp", "propn")) for tag in others)
    return names if tags else None
