"""Training an adapter through the workflow, using it, and the adapters that are shipped."""

import json
import shutil
from itertools import chain, combinations
from typing import get_args

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
import yaml
from browsing import audit, page_of
from huggingface_hub import try_to_load_from_cache
from projects import TINY_BERT, TOPICS, WORDS, documents, small_project, write_csv, write_files
from safetensors.torch import load_file
from tiny_wordnet import HELD_OUT, LEMMAS, definition

from sensedrift.cli.configs import PRESETS
from sensedrift.config.kinds.sense_tuned import SenseTuned, Size
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.adapters import layer_of, read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.pieces import Passage
from sensedrift.models.sense_encoder import SenseEncoder
from sensedrift.models.substitutes import substitutes, word_vectors
from sensedrift.models.training.exercises import of_lessons
from sensedrift.models.training.labels import lemma_in
from sensedrift.models.training.lessons import Lesson, word_spans
from sensedrift.models.training.student import Student
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import unit
from sensedrift.senses.clusterings.average import senses_apart
from sensedrift.spelling import bare
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.planning.sense_models import SHIPPED, shipped_adapter
from sensedrift.study.steps.assess import Assessing
from sensedrift.text.files import nltk_data

TRAIN = {
    "epochs": 50,
    "learning_rate": 0.01,
    "leave_out": "unseen.txt",
    "uses": {"format": "uses", "path": "own.csv"},
    "definer": {"checkpoint": TINY_BERT},
    "log_odds": [0.1, 2.0],
}
TUNED = {"kind": "sense_tuned", "checkpoint": TINY_BERT}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = small_project(
        tmp_path_factory.mktemp("tuned"), models={"m": TUNED | {"train": TRAIN}}
    )
    own = [
        {"target": "hammer", "sentence": "The steel hammer and coal.", "sense": "tool"},
        {"target": "hammer", "sentence": "A hammer can swim deep.", "sense": "shark"},
        {"target": "hammer", "sentence": "What a hammer!", "sense": ""},
    ]
    write_csv(project.folder / "own.csv", own)
    write_files(project.folder, {"unseen.txt": "Plant_nn\n"})
    return project.run()


@pytest.fixture(scope="module")
def adapter(trained):
    (file,) = (trained.folder / "results" / "adapters").iterdir()
    return file


def test_training_leaves_out_what_it_is_told_to_and_learns_the_rest(trained, adapter):
    card = read_card(adapter)
    assert set(card.lemmas) == {*LEMMAS, "hammer"} - {"plant", *HELD_OUT}
    assert card.training["uses"] == 8 * 2 * (12 + 1) + 2
    assert "left out 1 uses that have no sense" in trained.output
    assert card.held_out["sense_accuracy"] > 0.9
    assert card.held_out["first_sense_accuracy"] == 0.5
    assert card.held_out[f"ari_at_{card.cut}"] > 0.8


def test_an_unseen_word_gets_two_named_senses_and_a_stable_word_one(trained):
    assert trained.table("ranking").query("changed == 1")["target"].tolist() == ["plant"]
    by_senses = trained.table("scores").query("measure == 'jsd_average' and role == 'target'")
    assert by_senses.query("changed == 1")["target"].tolist() == ["plant"]
    samd = trained.table("scores").query("measure == 'samd' and role == 'target'")["score"]
    assert trained.table("ranking")["score"].tolist() == sorted(samd, reverse=True)
    assert set(trained.table("senses")["clustering"]) == {"average"}
    names = trained.table("sense_names").set_index("target")
    assert names.loc[["river"], "uses"].tolist() == [40]
    assert names.loc[["river"], "guessed_definition"].isna().all()
    guesses = set(names.loc["plant", "guessed_definition"])
    assert guesses == {definition("plant", "garden"), definition("plant", "factory")}
    page = next(trained.folder.glob("results/report/words/plant-*")).read_text("utf-8")
    assert page.count("the model's guess") == page.count('href="../NOTICE.txt"') == 2


def test_near_words_are_the_corpuss_own_and_name_a_sense_without_a_model_in_a_correction(
    trained, tmp_path
):
    names = trained.table("sense_names").query("target == 'plant'")
    for near in names["near_words"].str.split(", "):
        assert len(near) == 4 and set(near) < {*WORDS, *chain(*TOPICS.values())} - {"plant"}
    assert set(trained.table("events").query("target == 'plant'")["label"]) == set(names["label"])

    project = trained.copy(tmp_path / "p", senses="mine.csv")
    row = {"target": "plant", "use_id": names["use_id"].iloc[0], "sense": "mine"}
    write_csv(project.folder / "mine.csv", [row])
    assert not project.run().computed.keys() & {"embed", "near_words"}
    after = project.table("sense_names").query("target == 'plant'")
    assert set(after["near_words"]) == set(names["near_words"]) and "mine" in set(after["label"])


def test_a_trained_adapter_can_be_named_and_is_kept(trained, adapter, tmp_path):
    model = {"kind": "sense_tuned", "adapter": f"results/adapters/{adapter.name}"}
    again = trained.copy(tmp_path / "p", models={"m": model}).run()
    differing = [name for name, own in again.tables.items() if own != trained.tables[name]]
    assert differing == ["models.tsv"]
    assert again.stage("tune")["jobs"] == 0
    assert (again.folder / model["adapter"]).read_bytes() == adapter.read_bytes()


def test_the_default_kind_goes_from_cold_through_a_rerun_to_a_fresh_runs_bytes(adapter, tmp_path):
    models = {"m": {"kind": "sense_tuned", "adapter": str(adapter)}}
    project = small_project(tmp_path / "p", models=models).run()
    assert project.table("ranking").query("changed == 1")["target"].tolist() == ["plant"]
    project.config["targets"] += ["hammer"]
    project.set("data.metadata", ["genre"])
    assert project.run().computed["embed"] == 1
    assert project.tables == small_project(tmp_path / "fresh", **project.config).run().tables
    assert "Nothing to be done" in project.run().output


def test_a_pupil_with_fewer_layers_learns_the_senses_from_unlabelled_text(adapter, tmp_path):
    distil = {"teacher": str(adapter), "text": ["one.txt", "two.txt"]}
    train = {"epochs": 30, "learning_rate": 0.01, "layers": 1, "distil": distil, "cut": 0.33}
    project = small_project(tmp_path, models={"m": TUNED | {"train": train}})
    lines = [line for row in documents(seed=1) for line in row["text"].split(". ")]
    write_files(tmp_path, {"one.txt": "\n".join(lines[::2]), "two.txt": "\n".join(lines[1::2])})
    assert project.run().table("ranking").query("changed == 1")["target"].tolist() == ["plant"]
    (file,) = (tmp_path / "results" / "adapters").iterdir()
    assert {layer_of(name) for name in load_file(file)} == {0, None}
    card = read_card(file)
    assert (card.training["uses"], card.lemmas) == (0, read_card(adapter).lemmas)
    assert card.held_out["sense_accuracy"] > 0.8
    assert (card.cut, card.log_odds) == (0.33, (0.1, 2.0))


@pytest.mark.parametrize(("contrast", "expected"), [(1, [0.6, 0.8]), (3, [0.6, 2.4])])
def test_contrast_moves_an_aim_from_its_words_mean_in_every_spelling(contrast, expected):
    lines = [("und a", "vnd a"), ("b und", "b und")]
    lessons = [Lesson(t, word_spans(t), [], line[0].split()) for line in lines for t in line]
    vectors = {"und a": [[0.6, 0.8], [1, 0]], "b und": [[0, 1], [0.6, -0.8]]}
    answers = [np.array(vectors[line[0]]) for line in lines for _ in line]
    modern, old, *_ = of_lessons(lessons, answers, contrast)
    for exercise in modern, old:
        aims = [task.aim for task in exercise.tasks]
        np.testing.assert_allclose(aims, unit(np.array([expected, [1, 0]])), atol=1e-3)


def test_a_pupil_learns_an_old_spelling_from_what_its_teacher_says_of_the_modern(adapter, tmp_path):
    def old(text):
        return " ".join(word if word == "plant" else word[::-1] for word in text.split())

    def agreement(file):
        encoder = SenseEncoder(fetch(TINY_BERT, None), file, device="cpu")
        return np.mean((unit(encoder.embed(uses(old))[0]) * modern).sum(axis=1))

    def uses(spelled):
        pairs = (pair for words in TOPICS.values() for pair in combinations(words[:6], 2))
        return [Marked.between([spelled(a)], "plant", [spelled(b)]) for a, b in pairs]

    distil = {"teacher": str(adapter), "text": "one.txt", "respelled": "two.csv"}
    train = {"start": str(adapter), "epochs": 100, "learning_rate": 0.01, "misspelled": 0.1}
    model = {"kind": "sense_tuned", "train": train | {"distil": distil}}
    project = small_project(tmp_path, models={"m": model})
    write_files(tmp_path, {"one.txt": "a green plant"})
    write_csv(tmp_path / "two.csv", [{"modern": u.text, "old": old(u.text)} for u in uses(str)])
    modern = unit(SenseEncoder(fetch(TINY_BERT, None), adapter, device="cpu").embed(uses(str))[0])
    (file,) = (project.run().folder / "results" / "adapters").iterdir()
    assert agreement(file) > 0.9 > 0.8 > agreement(adapter)


def test_a_model_goes_on_from_another_and_learns_glossed_senses(adapter, tmp_path):
    def uses(topic):  # in a language that it has never seen
        words = [word[::-1] for word in TOPICS[topic]]
        return [Marked.between([a, b], "zug", [c]) for a, b, c in combinations(words[:6], 3)]

    def gap(file):
        encoder = SenseEncoder(fetch(TINY_BERT, None), file, device="cpu")
        a, b = (unit(encoder.embed(uses(topic))[0]) for topic in (one, two))
        return 1 - (a @ b.T).mean()

    one, two = list(TOPICS)[:2]
    glossed = [
        {"language": "de", "lemma": lemma, "gloss": definition("thing", topic), **use._asdict()}
        for topic in (one, two)
        for use in uses(topic)
        for lemma in ("Zug", "Gift")
    ]
    train = {"start": str(adapter), "rank": 20, "epochs": 20, "learning_rate": 0.005, "semcor": 0.5}
    train |= {"glossed": "glossed.csv", "leave_out": "unseen.txt"}
    train |= {"gloss_reader": {"checkpoint": TINY_BERT}}
    project = small_project(tmp_path, models={"m": {"kind": "sense_tuned", "train": train}})
    write_csv(tmp_path / "glossed.csv", glossed)
    write_files(tmp_path, {"unseen.txt": "de:Gift\nde:Bank\nplant\n"})
    (file,) = (project.run().folder / "results" / "adapters").iterdir()
    card, before = read_card(file), read_card(adapter)
    assert set(card.lemmas) == {*before.lemmas, "de:zug"}
    assert 0.3 < (card.training["uses"] - 40) / before.training["uses"] < 0.7
    assert gap(file) > card.cut > gap(adapter)


def test_resuming_at_a_higher_rank_changes_no_vector(adapter, tiny_bert):
    student = Student(Encoder(tiny_bert, device="cpu"), 128, rank=24, layers=None, seed=0)
    student.resume(load_file(adapter))
    texts = [Marked.join("a green ", "plant", " grows")]
    expected, _ = SenseEncoder(tiny_bert, adapter, device="cpu").embed(texts)
    np.testing.assert_allclose(
        student(student.encoder.passages(texts)).detach(), unit(expected), atol=1e-4
    )


def test_a_start_brings_its_shape_and_refuses_what_does_not_fit(tmp_path):
    def planned(**keys):
        train = {"start": str(SHIPPED["paraphrase-multilingual-MiniLM-L12-v2"])}
        model = {"kind": "sense_tuned", **keys, "train": train | keys.get("train", {})}
        return small_project(tmp_path, models={"m": model}).plan().config.models["m"]

    model = planned()
    assert (model.checkpoint.split("/")[1][:10], model.train.layers) == ("paraphrase", 8)
    assert model.train.rank >= 48
    for keys, message in [
        ({"train": {"layers": 12}}, "train.layers: remove it"),
        ({"train": {"definer": {"checkpoint": TINY_BERT}}}, "has another"),
        ({"checkpoint": TINY_BERT}, "it was trained on"),
        ({"size": "small"}, "size picks"),
    ]:
        with pytest.raises(InputError, match=message):
            planned(**keys)


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("size", get_args(Size))
def test_each_size_has_an_adapter_for_its_checkpoint(size, language):
    model = SenseTuned(size=size)
    card = read_card(shipped_adapter("m", model, language))
    assert card.base.checkpoint == model.default_checkpoint(language)


@pytest.mark.parametrize("encoder", SHIPPED)
def test_the_probability_goes_by_the_adapter_however_it_is_named(encoder, tmp_path, tiny_bert):
    model = {"kind": "sense_tuned", "adapter": str(SHIPPED[encoder]), "definitions": False}
    plan = small_project(tmp_path, models={"m": model | {"path": str(tiny_bert)}}).plan()
    assert Assessing.of(plan, "", "0").moving.log_odds == read_card(SHIPPED[encoder]).log_odds


def test_a_rerun_and_a_repeat_say_that_a_shipped_model_is_new(tmp_path):
    project = small_project(tmp_path, models={"m": {"kind": "sense_tuned", "size": "small"}})
    assert "is new" not in project.run().output
    record = json.loads((path := tmp_path / "results" / "run.json").read_text())
    record["checksums"]["sensedrift:resources/adapters/english_small.safetensors"] = "0" * 64
    record["versions"]["sensedrift"], record["code"]["commit"] = "0.2.9", "abcdef0123456"
    path.write_text(json.dumps(record))
    maker = "sensedrift 0.2.9 (commit abcdef0123)"
    warnings = plan_from([path], tmp_path / "again", remember=False).warnings
    assert any(
        text.endswith(f"english_small is new. To repeat the run, install {maker}.")
        for text in warnings
    )
    project.set("seed", 1)
    said = " ".join(project.run().output.split())
    assert "model english_small is new" in said
    assert maker in said


def test_riders_that_share_a_pass_get_what_each_would_get_alone(adapter, tiny_bert):
    encoder = SenseEncoder(tiny_bert, adapter, device="cpu")
    plain = Passage(encoder.tokenizer("a green xylophonist grows here")["input_ids"], [[2]])
    words = [[1], [3, 4, 5], [7]]
    (shared,) = encoder.read([plain.masking(words, encoder.mask)], encoder.layers)
    (alone,) = encoder.read([plain.masking([w], encoder.mask) for w in words], encoder.layers)
    np.testing.assert_allclose(shared, alone[[0, 1, 3, 5]], atol=1e-4)


def test_the_merged_model_equals_the_base_with_the_adapter_beside_it(adapter, tiny_bert):
    weights = {name: tensor.float() for name, tensor in load_file(adapter).items()}
    model = transformers.AutoModel.from_pretrained(tiny_bert)
    for name, module in model.named_modules():
        if f"{name}.up" in weights:
            down, up = weights[f"{name}.down"], weights[f"{name}.up"]
            module.register_forward_hook(lambda _, x, y, a=down, b=up: y + x[0] @ a.T @ b.T)
    encoder = SenseEncoder(tiny_bert, adapter, device="cpu")
    with torch.no_grad():
        state = model(**encoder.tokenizer("a green plant grows", return_tensors="pt"))[0][0, 3]
    found, _ = encoder.embed([Marked.join("a green ", "plant", " grows"), Marked(" ", 0, 1)])
    expected = weights["head.weight"] @ state + weights["head.bias"]
    np.testing.assert_allclose(found[0], expected, atol=1e-4)
    assert np.isnan(found[1]).all()


def test_the_masked_copy_equals_an_added_piece_that_sees_all_but_the_target(adapter, tiny_bert):
    encoder, weights = SenseEncoder(tiny_bert, adapter, device="cpu"), load_file(adapter)
    ids = [*encoder.tokenizer("a green plant grows")["input_ids"], encoder.tokenizer.mask_token_id]
    sees = torch.ones(7, 7, dtype=torch.bool)
    sees[:6, 6] = sees[6, 3] = False
    state = encoder.model(
        torch.tensor([ids]), sees[None, None], position_ids=torch.tensor([[*range(6), 3]])
    )[0][0, 6]
    texts = [Marked.join("the ", "xylophonist", ""), Marked.join("a green ", "plant", " grows")]
    expected = weights["head.weight"].float() @ state + weights["head.bias"]
    np.testing.assert_allclose(encoder.embed(texts)[1][1], expected, atol=1e-4)


def test_an_adapter_on_another_base_is_refused(adapter):
    other = fetch("sentence-transformers/all-MiniLM-L6-v2", None)
    with pytest.raises(InputError, match="trained on another base"):
        SenseEncoder(other, adapter, base_digest=read_card(adapter).base_digest, device="cpu")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"models": {"m": TUNED}}, 'add "train: {}"'),
        ({"models": {"m": TUNED | {"adapter": "texts.csv"}}}, "is no adapter"),
        ({"models": {"m": TUNED | {"adapter": "texts.csv", "train": {}}}}, "either an adapter"),
        ({"models": {"m": TUNED | {"train": {"uses": {"format": "sotu"}}}}}, "uses with senses"),
        ({"clustering": {"method": "average"}}, "clustering.cut: average linkage needs one"),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        small_project(tmp_path, **changes).plan()


def test_a_missing_wordnet_is_downloaded_or_else_costs_only_the_definitions(
    adapter, tiny_nltk, tmp_path, monkeypatch
):
    def refuse(*_, **options):
        raise ValueError("no network")

    monkeypatch.setattr("nltk.data.path", [str(tmp_path / "nltk")])
    monkeypatch.setattr("nltk.download", refuse)
    model = {"kind": "sense_tuned", "adapter": str(adapter)}
    plan = small_project(tmp_path, models={"m": model}).plan()
    assert plan.warnings[-1].startswith(f"{plan.public_warnings[-1]}\nNLTK's corpus wordnet cannot")
    assert "no network" not in plan.warnings[-1]
    assert "senses get no definitions" in plan.public_warnings[-1]
    assert not plan.sense_models["m"].guesses

    def download(name, **options):
        (tmp_path / "nltk").mkdir(0o700)
        shutil.make_archive(
            tmp_path / "nltk" / "corpora" / name, "zip", tiny_nltk / "corpora", name
        )

    monkeypatch.setattr("nltk.download", download)
    assert nltk_data.corpus_files("wordnet") == [tmp_path / "nltk" / "corpora" / "wordnet.zip"]


@pytest.mark.parametrize("file", SHIPPED.values(), ids=lambda file: file.stem)
class TestShippedAdapters:
    def test_it_is_small_and_tells_a_bank_from_a_bank(self, file):
        assert file.stat().st_size <= 12_000_000
        card = read_card(file)
        name, revision = card.base.checkpoint, card.base.revision
        if file.stem == "large" and not try_to_load_from_cache(name, "config.json", None, revision):
            pytest.skip(f"{name} takes 2.2 GB, and is not downloaded")
        encoder = SenseEncoder(
            fetch(name, revision), file, base_digest=card.base_digest, device="cpu"
        )
        sides = [
            ("She paid her wages into the ", " and asked for a loan."),
            ("The ", " raised its interest rate for savers."),
            ("We sat on the grassy ", " and watched the river."),
            ("The boat ran into the muddy ", " of the stream."),
        ]
        vectors, _ = encoder.embed([Marked.join(left, "bank", right) for left, right in sides])
        assert senses_apart(vectors, card.cut).tolist() == [0, 0, 1, 1]

    def test_it_names_two_senses_by_their_near_words(self, file):
        card = read_card(file)
        name, revision = card.base.checkpoint, card.base.revision
        if not try_to_load_from_cache(name, "config.json", revision=revision):
            pytest.skip(f"{name} is not downloaded")
        encoder = SenseEncoder(fetch(name, revision), file, device="cpu")
        words = ["factory", "flower", "letter", "winter", "happy"]
        alone = word_vectors(encoder, words)
        for left, right, expected in [
            ("The workers at the steel ", " went on strike.", "factory"),
            ("She watered the green ", " in her garden.", "flower"),
        ]:
            (own, _) = encoder.embed(texts := [Marked.join(left, "plant", right)])
            assert next(iter(substitutes(encoder, texts, own, words, alone, card.cut))) == expected

    def test_its_card_agrees_with_its_recipe(self, file):
        configs = (yaml.safe_load(path.read_text("utf-8")) for path in file.parent.glob("*.yaml"))
        (train,) = (c["models"][file.stem]["train"] for c in configs if file.stem in c["models"])
        card = read_card(file)
        made = card.training | {"cut": card.cut, "log_odds": list(card.log_odds)}
        assert made["rank"] == train.get("rank", 16)
        for key in train.keys() - {"leave_out", "start", "distil", "glossed", "semcor"}:
            assert made[key] == train[key]

    def test_it_was_trained_on_no_evaluation_word(self, file, real_data):
        words = [folder.name for folder in (real_data / "dwug_en" / "data").iterdir()]
        words += (real_data / "semeval2020_eng_sample" / "targets.txt").read_text().split()
        astitch = pd.read_csv(real_data / "compounds" / "astitch_uses_en.tsv", sep="\t", quoting=3)
        unseen = set(map(bare, [*words, *astitch["compound"]]))
        lemmas = set(map(bare, read_card(file).lemmas))
        assert {"plane", "swansong"} < unseen
        assert "house" in lemmas
        assert not unseen & lemmas

    def test_it_saw_no_label_of_a_benchmark_word_outside_english(self, file, real_data):
        sets = yaml.safe_load(PRESETS["benchmark"].read_text("utf-8"))["sets"].values()
        unseen = {
            lemma_in(own["language"], folder.name)
            for own in sets
            if own["data"]["format"] == "wug" and own["language"] != "en"
            for folder in (real_data / own["data"]["path"] / "data").iterdir()
        }
        assert {"de", "no", "ru", "zh"} == {lemma[:2] for lemma in unseen}
        assert unseen.isdisjoint(read_card(file).lemmas)


def test_the_pages_with_definitions_and_probabilities_have_no_serious_barrier(trained):
    audit(trained.folder / "results/report/index.html", page_of(trained, "plant"))
