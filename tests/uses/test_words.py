"""A word is found whole, in any script and any way of setting it."""

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import ingest_text, stored

from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.text.language.letters import match_key
from sensedrift.text.language.text import Language, has_dictionary
from sensedrift.text.language.tokens import token_spans, tokenize
from sensedrift.text.records import Origin, Sentence, Token
from sensedrift.text.sentences import Sentences, collect
from sensedrift.uses.classes import mixed_classes
from sensedrift.uses.keys import likely_types, match_keys, write_index
from sensedrift.uses.matching import Index, patterns
from sensedrift.uses.variants import near_spellings

# Some letters of each, and its marks.
SCRIPTS = [
    ("কগপনম", "ািীুে্ঁ"),
    ("கசடதப", "ாிீு்"),
    ("కగచజట", "ాిీు్"),
    ("ਕਗਪਨਮ", "ਾਿੀੰ"),
    ("කගපනම", "ාිු්"),
    ("कगपनम", "ािीु्ं"),
    ("كتبسم", "َُِّ"),
    ("αβγδε", "\u0313\u0345"),
    ("abcgk", "\u0364\u0332\u1dc4"),
    ("𑀓𑀔𑀕", "𑀸𑀺"),
]


def found(text, word, code, **keys):
    language, target = Language(code, has_dictionary(code)), Target(name=word, **keys)
    (part,) = collect(language.sentences(text, Origin("d")))
    spellings = patterns(target)
    index = Index(part, {word for words in spellings for word in words}, language)
    forms = part.types["form"].take(part.tokens).to_pylist()
    return ["".join(forms[a : a + n]) for a, n in zip(*index.find(target, spellings), strict=True)]


@st.composite
def words(draw):
    letters, marks = draw(st.sampled_from(SCRIPTS))
    syllable = st.tuples(st.sampled_from(letters), st.text(marks, max_size=2)).map("".join)
    return draw(st.lists(st.lists(syllable, min_size=1, max_size=4).map("".join), min_size=1))


@given(words(), st.sampled_from([" ", ", ", "। ", " (", "” "]))
def test_a_word_of_any_script_is_one_token(some, between):
    assert [form for form in tokenize(between.join(some)) if form != between.strip()] == some


@given(st.text(st.sampled_from("ab病毒の𠮷หญิง়া\u200d\ufe0f🙂 .-_'1")))
def test_tokens_are_slices_that_miss_no_letter(text):
    forms = tokenize(text)
    assert [text[a:b] for a, b in token_spans(text, forms)] == forms
    assert sum(map(str.isalpha, "".join(forms))) == sum(map(str.isalpha, text))


@pytest.mark.parametrize(
    ("code", "word", "text", "expected"),
    [
        ("ta", "நீர்", "நீர் நல்லது. நீரா இது?", "நீர்"),
        ("th", "บ้าน", "หญิงชรายังไม่ออกจากบ้านเลย", "บ้าน"),
        ("zh", "病毒", "这种病\n毒传播得很快。我装了杀病毒软件。", "病毒 病毒"),
        ("zh", "下海", "他 辞职 下海 经商 。 水下海草 很 多 。", "下海"),
        ("ja", "ウイルス", "医者はこのウイルスが広がることを発見した。", "ウイルス"),
        ("ru", "ёлка", "Вот ёлка. У ёлки. Под елкой.", "ёлка ёлки елкой"),
        ("ru", "хлеб", "Онъ ѣлъ хлѣбъ, и хле́ба не стало.", "хлѣбъ хле́ба"),
        ("tr", "ılık", "Ilık su. ILIK. İlik yok.", "Ilık ILIK"),
        ("tr", "ilik", "Ilık su. İlik yok. İLİK.", "İlik İLİK"),
        ("grc", "καλός", "καλὸς ἀνήρ. ΚΑΛΌΣ. καλόσ.", "καλὸς ΚΑΛΌΣ καλόσ"),
        ("ar", "كتاب", "هذا کتاب و ﻛﺘﺎﺏ و كِتَاب و كتـاب", "کتاب ﻛﺘﺎﺏ كِتَاب كتـاب"),
        ("de", "Fluss", "Der Fluß, des Flusses, die Flüsse.", "Fluß Flusses Flüsse"),
        ("de", "Mühle", "Die Muͤhle und die Muͤhlen.", "Muͤhle Muͤhlen"),
        ("de", "Straße", "Die Straſſe und alle Strassen.", "Strasse Strassen"),
        ("de", "Buße", "Die Busse fahren. Er tat Buße.", "Buße"),
        ("de", "Glied", "Ihm taten alle Glieder weh. Wir gliedern es.", "Glieder"),
        ("en", "life", "They lost their lives. He lives in the town.", "lives"),
        ("en", "live", "They lost their lives. He lives in the town.", "lives"),
        ("en", "leaf", "The leaves are green. She leaves the room.", "leaves"),
        ("en", "see", "I saw him. He cut it with a saw.", "saw"),
        ("en", "saw", "I saw him. He cut it with a saw.", "saw"),
        ("en", "leave", "The leaves are green. She leaves the room.", "leaves"),
        ("en", "found", "They found him, and will found a town that he founded.", "found founded"),
        ("en", "sing", "They were singing.", "singing"),
        ("en", "singe", "They were singing. It singed him.", "singed"),
        ("en", "bad", "It got worse.", "worse"),
        ("en", "wrong", "It got worse, and is wrong.", "wrong"),
        ("en", "love", "My loue loued, and Loue is blind. A louse.", "loue loued Loue"),
        ("en", "subject", "Vpon his subiects.", "subiects"),
        ("en", "give", "They giue what he gaue.", "giue gaue"),
        ("en", "enjoy", "They enioy it.", "enioy"),
        ("en", "jot", "The IoT is a jot.", "jot"),
        ("de", "anfangen", "Er fing an zu lachen.", "fing"),
        ("en", "use", "They vsed it.", "vsed"),
        ("de", "Jahr", "Ein Iahr vnd zwei Iahre.", "Iahr Iahre"),
        ("la", "iuvenis", "Iuuenis et juvenis.", "Iuuenis juvenis"),
        ("el", "καιρός", "Ο ΚΑΙΡΟΣ, ΤΟΥ ΚΑΙΡΟΥ, ο καιρός.", "ΚΑΙΡΟΣ ΚΑΙΡΟΥ καιρός"),
        ("el", "ΚΑΙΡΟΣ", "Ο ΚΑΙΡΟΣ, του καιρού.", "ΚΑΙΡΟΣ καιρού"),
        ("el", "νόμος", "Ο νομός και ο νόμος.", "νόμος"),
        ("grc", "ἀνήρ", "Ο ΑΝΗΡ ΕΣΤΙΝ.", "ΑΝΗΡ"),
        ("ja", "食べる", "パンを食べた。食べられない。食堂で食べる。", "食べ 食べ 食べる"),
        ("ja", "行く", "学校へ行った。旅行は楽しい。", "行っ"),
        ("zh", "病毒", "他感染病毒了 病毒传播很快 要小心", "病毒 病毒"),
        ("de", "hinzufügen", "Das fügte er hinzu. Er will es hinzufügen.", "fügte hinzufügen"),
        ("de", "aufstehen", "Er stand auf und ging. Es stand auf dem Tisch.", "stand"),
        ("de", "heben", "Wir heben es auf. Sie hob die Hand.", "hob"),
        ("en", "went", "We went, and they go.", "went"),
    ],
)
def test_a_target_finds_its_own_forms_and_no_others(code, word, text, expected):
    assert found(text, word, code) == expected.split()


def test_raw_english_and_german_have_parts_of_speech():
    text = "They attacked the town. The attack failed, and the attacks ended."
    assert found(text, "attack", "en", pos="verb") == ["attacked"]
    assert found(text, "attack", "en", pos="noun") == ["attack", "attacks"]
    assert found("Wir essen, und das Essen ist gut.", "essen", "de", pos="verb") == ["essen"]
    with pytest.raises(InputError, match="has no tags"):
        found("Une attaque.", "attaque", "fr", pos="noun")


def test_given_forms_are_taken_as_they_are():
    assert len(found("I saw the saw.", "saw", "en", forms=["saw"])) == 2


@pytest.mark.parametrize(
    ("code", "word", "other"), [("de", "Tür", "Thür"), ("de", "Maße", "Masse")]
)
def test_a_spelling_that_is_not_matched_is_listed(code, word, other):
    lemmas = pd.Series({other: 3, "Tor": 9})
    assert near_spellings([Target(name=word)], lemmas, Language(code)) == {word: {other: 3}}


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("no", ["Vi feirer 17. mai i dag.", "Han ble 17.", "Det var fint."]),
        ("de", ["Nach dem 2. Weltkrieg kam er.", "Er war 17.", "Dann ging er.", "Es war 1945."]),
        ("de", ["Im 19. und 20. Jahrhundert, am 3. Mai.", "Es war 1945.", "Krieg war nicht mehr."]),
    ],
)
def test_an_ordinal_ends_no_sentence(code, sentences):
    assert [s.text for s in Language(code).sentences(" ".join(sentences), Origin("d"))] == sentences


@given(
    st.lists(
        st.text(
            st.sampled_from("aIİißsẞéÉşъЪёіѣЖΣςάὰſ’\u0301字") | st.characters(max_codepoint=0x500)
        )
    ),
    st.sampled_from(["en", "de", "tr", "ru", "ro", "el"]),
)
def test_a_column_of_words_gets_the_keys_of_each_word_alone(words, code):
    found = match_keys(pa.chunked_array([words], pa.string()), code).to_pylist()
    assert found == [match_key(word, code) for word in words]


def test_a_target_of_two_classes_is_named(tmp_path):
    text = "Das Brot ist billig. Er kauft billige Schuhe. Ich billige diesen Plan nicht. " * 4
    parts, german = ingest_text(tmp_path, text + "Der Zug kam. " * 9, "de"), Language("de")
    targets = [Target(name="billig"), Target(name="Zug"), Target(name="billig", pos="adjective")]
    assert dict(mixed_classes(parts, targets, {None: None}, german)) == {
        "billig": {"adjective": {"billig": 4, "billige": 4}, "verb": {"billige": 4}}
    }


@given(st.lists(st.text(max_size=6), min_size=1, max_size=30), st.sampled_from(["en", "de", "tr"]))
def test_the_index_passes_over_no_type_that_has_a_key(tmp_path_factory, words, code):
    tokens = [Token(word, word[::-1]) for word in (*words, "other")]
    parts = collect([Sentence(Origin("doc"), tokens, None)])
    write_index(folder := stored(tmp_path_factory.mktemp("index"), parts)[0], code)
    part, key = Sentences.load(folder), match_key(words[0], code)
    types = zip(*part.types.select(["form", "lemma"]).to_pydict().values(), strict=True)
    wanted = {n for n, texts in enumerate(types) if key in (match_key(t, code) for t in texts)}
    assert wanted <= set(likely_types(part, [key], code))
    assert len(likely_types(part, ["a longer key"], code)) < len(part.types)
