import json
import re
import shutil

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file, save_file

from sensedrift.config.kinds.pretrained import Weights
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.kinds.transformer import Transformer
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models import checkpoints
from sensedrift.models.hardware import choose_device
from sensedrift.models.packed import can_pack
from sensedrift.models.pieces import to_passages
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import present, standardize, unit

TEXTS = [
    Marked.join("", "Plants", " grow."),
    Marked.join("The plant by the ", "plant", " closed, and all of its workers went home."),
    Marked.join("He was ", "unplantable", ""),
    Marked.join("A ", "gold mine", " is " + "very " * 40 + "deep."),
]


@pytest.fixture(scope="module")
def bert(tiny_bert):
    return Encoder(tiny_bert, device="cpu")


@pytest.fixture(scope="module")
def xlmr():
    files = ["config.json", "tokenizer*", "sentencepiece*"]
    folder = snapshot_download("FacebookAI/xlm-roberta-base", allow_patterns=files)
    return transformers.AutoTokenizer.from_pretrained(folder)


def one_at_a_time(encoder, marked, layers):
    encoded = encoder.tokenizer(marked.text, return_tensors="pt")
    first, last = (encoded.char_to_token(at) for at in (marked.start, marked.end - 1))
    with torch.no_grad():
        states = encoder.model(
            input_ids=encoded["input_ids"], output_hidden_states=True
        ).hidden_states
    return np.mean([states[layer][0, first : last + 1].mean(0).numpy() for layer in layers], axis=0)


def pooled(tokenizer, marked, max_length=512):
    (pieces,) = to_passages(tokenizer, [marked], max_length)
    return tokenizer.convert_ids_to_tokens([pieces.ids[position] for position in pieces.words[0]])


@pytest.mark.parametrize(
    "kind", ["bert", "roberta", "xlm-roberta", "camembert", "distilbert", "mpnet"]
)
def test_vectors_equal_the_models_own_forward_pass(bert, tmp_path, kind):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(bert.tokenizer),
        hidden_size=16,
        num_attention_heads=2,
        num_hidden_layers=3,
        initializer_range=0.3,
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    bert.tokenizer.save_pretrained(tmp_path)
    encoder, layer_sets = Encoder(tmp_path, device="cpu"), [(1, 3), (0,), (2,), (0, 1, 2, 3)]
    encoder.batch_pieces = 30
    assert can_pack(encoder.model) == (kind not in ("distilbert", "mpnet"))
    for layers, vectors in zip(layer_sets, encoder.embed(TEXTS, layer_sets), strict=True):
        expected = [one_at_a_time(encoder, marked, layers) for marked in TEXTS]
        np.testing.assert_allclose(vectors, expected, atol=1e-4)
    assert present(
        encoder.embed([Marked.join("word " * 700, "plant", " word" * 700)], [(3,)])[0]
    ).all()


def test_bfloat16_stays_close(bert, tiny_bert):
    (exact,) = bert.embed(TEXTS, [(1, 2)])
    (quick,) = Encoder(tiny_bert, device="cpu", precision="bfloat16").embed(TEXTS, [(1, 2)])
    assert (unit(exact) * unit(quick)).sum(axis=1).min() > 0.999
    assert not np.array_equal(exact, quick)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_an_accelerator_gives_the_cpus_vectors(bert, tiny_bert, device):
    try:
        encoder = Encoder(tiny_bert, device=device)
    except InputError:
        pytest.skip(f"this machine has no {device} device")
    np.testing.assert_allclose(
        encoder.embed(TEXTS, [(1, 2)]), bert.embed(TEXTS, [(1, 2)]), atol=1e-3
    )


def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="cuda:99"):
        choose_device("cuda:99")


def test_a_layer_set_is_the_same_whatever_else_is_asked(bert):
    np.testing.assert_array_equal(
        bert.embed(TEXTS, [(1,)])[0], bert.embed(TEXTS, [(1,), (1, 2)])[0]
    )


def test_no_layer_runs_past_the_last_one_used(bert):
    rows = []
    layers = bert.model.encoder.layer
    hooks = [
        layer.output.register_forward_hook(lambda _, __, out: rows.append(len(out)))
        for layer in layers
    ]
    bert.embed(TEXTS[:2], [(1,)])
    for hook in hooks:
        hook.remove()
    assert rows == [2]  # one layer, and in it one piece of each use


@pytest.mark.parametrize(
    "before", ["Wait… ", "a\x00b\x07\u200b ", "A naïve ", "a    \t ", "😀 ﬁ ", "[SEP] <s> "]
)
def test_odd_characters_before_the_target_shift_nothing(bert, xlmr, before):
    marked = Marked.join(before, "agreeable", ", she said.")
    assert pooled(bert.tokenizer, marked) == ["agree", "##able"]
    assert pooled(xlmr, marked) == ["▁agree", "able"]


def test_a_lone_word_start_piece_is_not_pooled(xlmr):
    marked = Marked.join("en ", "ørret", " i elva")
    assert "▁" in xlmr.tokenize(marked.text)
    assert "".join(pooled(xlmr, marked)) == "ørret"


@pytest.mark.parametrize(
    ("left", "right", "position"), [(900, 900, 256), (900, 3, 507), (3, 900, 4)]
)
def test_a_long_text_gets_a_window_centred_on_the_target(bert, left, right, position):
    marked = Marked.join("word " * left, "plant", " word" * right)
    (pieces,) = to_passages(bert.tokenizer, [marked], 512)
    tokens = bert.tokenizer.convert_ids_to_tokens(pieces.ids)
    assert (len(tokens), tokens[0], tokens[-1]) == (512, "[CLS]", "[SEP]")
    assert pieces.words[0] == [tokens.index("plant")] == [position]


def test_of_two_occurrences_the_span_picks_one(bert):
    text = "The plant by the plant closed."
    first, second = to_passages(bert.tokenizer, [Marked(text, 4, 9), Marked(text, 17, 22)], 512)
    assert (first.words, second.words) == ([[2]], [[5]])


def test_a_target_without_pieces_has_no_vector(bert):
    (vectors,) = bert.embed([Marked.join("a ", "\x00", " b"), TEXTS[0]], [(2,)])
    assert present(vectors).tolist() == [False, True]
    assert bert.embed([], [(2,)])[0].shape == (0, 128)


def test_standardising_a_constant_dimension_gives_no_nan():
    sample = np.random.default_rng(0).normal(3, 2, (200, 4))
    sample[:, 0] = 0.1
    result = standardize(sample, sample)
    np.testing.assert_allclose(result.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(result.std(axis=0), [0, 1, 1, 1])


def altered(tiny_bert, folder, drop="", **settings):
    shutil.copytree(tiny_bert, folder, dirs_exist_ok=True)
    weights = load_file(folder / "model.safetensors")
    save_file(
        {k: v for k, v in weights.items() if not re.search(drop or "^$", k)},
        folder / "model.safetensors",
    )
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | settings))
    return folder


@pytest.mark.parametrize("loader", ["AutoModel", "AutoModelForMaskedLM"])
def test_only_the_pooler_or_the_head_may_be_missing(tiny_bert, tmp_path, loader):
    assert Encoder(altered(tiny_bert, tmp_path, "pooler|^cls"), loader=loader).max_length == 512
    with pytest.raises(InputError, match=r"lacks 2 weights, such as .*layer\.1\.output\.dense"):
        Encoder(altered(tiny_bert, tmp_path, r"layer\.1\.output\.dense"), loader=loader)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"num_hidden_layers": 3}, "lacks 16 weights"),
        ({"intermediate_size": 7}, "cannot load the model"),
        ({"position_embedding_type": "relative_key_query"}, "would run as absolute"),
    ],
)
def test_a_config_that_would_not_be_run_as_it_says_is_refused(
    tiny_bert, tmp_path, settings, message
):
    with pytest.raises(InputError, match=message):
        Encoder(altered(tiny_bert, tmp_path, **settings))


def untrained(kind, folder, tokenizer):
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 1}
    xlnet = {"d_head": 4, "d_model": 8, "n_head": 2}
    tokenizer.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(kind, vocab_size=31000, **sizes, **xlnet)
    return transformers.AutoModel.from_config(config).eval()


def test_a_model_that_gives_only_nan_is_refused(bert, tmp_path):
    model = untrained("bert", tmp_path, bert.tokenizer)
    model.embeddings.LayerNorm.bias.data[0] = torch.nan
    model.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="only NaN"):
        Encoder(tmp_path)


def test_a_model_without_a_limit_on_positions_reads_the_whole_text(bert, tmp_path):
    model = untrained("xlnet", tmp_path, bert.tokenizer)
    model.save_pretrained(tmp_path)
    (found,) = Encoder(tmp_path).embed([Marked("the old plane flew", 8, 13)], [(1,)])
    ids = bert.tokenizer("the old plane flew", return_tensors="pt").input_ids
    assert found[0] == pytest.approx(model(ids).last_hidden_state[0, 3].tolist(), abs=1e-5)


@pytest.mark.parametrize("language", ["en", "de", "fr"])
@pytest.mark.parametrize("model", [Transformer(), SenseTuned(), Weights()])
def test_a_default_checkpoint_is_asked_for_by_its_commit(monkeypatch, tiny_bert, model, language):
    asked = []
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download",
        lambda _, revision, **__: asked.append(revision) or tiny_bert,
    )
    checkpoints.fetch(model.default_checkpoint(language), None)
    assert re.fullmatch("[0-9a-f]{40}", *asked)
