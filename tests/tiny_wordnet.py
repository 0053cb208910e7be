"""A WordNet and a SemCor in NLTK's layout, in which each word has a sense in two topics."""

import random
from itertools import combinations, cycle

from projects import TOPICS, write_files

HELD_OUT = ["mouse", "table"]  # by the hash of their names
LEMMAS = ["plant", "bank", "seal", "crane", "pitch", "cell", "ring", "wing", "bolt", *HELD_OUT]
SENSES = dict(zip(LEMMAS, cycle(combinations(TOPICS, 2))))


def definition(lemma, topic):
    return f"a {lemma} of the {topic}: {' '.join(TOPICS[topic])}"


def write_nltk_data(folder):
    rng, data, index, sentences = random.Random(0), "", [], []
    for lemma, topics in SENSES.items():
        offsets = []
        for topic in topics:
            number, example = list(TOPICS).index(topic), f"two {lemma}s by the {TOPICS[topic][0]}"
            offsets.append(f"{len(data):08}")
            gloss = f'{definition(lemma, topic)}; "{example}"'
            data += f"{offsets[-1]} {number:02} n 01 {lemma} 0 000 | {gloss}\n"
            for _ in range(12):
                words = [f"<wf>{word}</wf>" for word in rng.sample(TOPICS[topic], 4)]
                words.insert(2, f'<wf lemma="{lemma}" lexsn="1:{number:02}:00::">{lemma}</wf>')
                sentences.append(f"<s><wf>The</wf>{''.join(words)}<punc>.</punc></s>")
        index.append(f"{lemma} n 2 0 2 2 {' '.join(offsets)}\n")
    parts = "noun", "verb", "adj", "adv"
    empty = [name for part in parts for name in (f"data.{part}", f"index.{part}", f"{part}.exc")]
    wordnet = dict.fromkeys([*empty, "README", "index.sense"], "") | {
        "lexnames": "".join(f"{n:02} noun.{topic} 1\n" for n, topic in enumerate(TOPICS)),
        "data.noun": data,
        "index.noun": "".join(index),
    }
    text = f"<contextfile><context><p>{''.join(sentences)}</p></context></contextfile>"
    write_files(folder / "corpora" / "wordnet", wordnet)
    write_files(folder / "corpora" / "semcor", {"README": "", "brown1/tagfiles/br-a01.xml": text})
    for path in [folder, *folder.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o022)  # NLTK reads nothing that others can write to.
    return folder
