"""Encoders that are told their target by markers, on a tiny model in XL-LEXEME's layout."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import snapshot_download
from projects import small_project, write_files

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.checkpoints import fetch
from sensedrift.models.marker_encoder import MarkerEncoder
from sensedrift.models.pooling import read_pooling

MODULES = [
    {"path": "", "type": "sentence_transformers.models.Transformer"},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
]


def pooling(mode):
    modes = {f"pooling_mode_{name}": name == mode for name in ("cls_token", "mean_tokens", "max")}
    return {"1_Pooling/config.json": json.dumps(modes)}


@pytest.fixture(scope="module")
def marker_model(tmp_path_factory):
    files = ["config.json", "tokenizer*", "sentencepiece*"]
    base = snapshot_download("FacebookAI/xlm-roberta-base", allow_patterns=files)
    tokenizer, folder = (
        transformers.AutoTokenizer.from_pretrained(base),
        tmp_path_factory.mktemp("m"),
    )
    tokenizer.add_tokens(["<t>", "</t>"], special_tokens=True)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    config = transformers.XLMRobertaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes)
    torch.manual_seed(0)
    transformers.XLMRobertaModel(config).save_pretrained(folder)
    layout = {
        "modules.json": json.dumps(MODULES),
        "sentence_bert_config.json": '{"max_seq_length": 13}',
    }
    return write_files(folder, layout | pooling("mean_tokens"))


@pytest.mark.parametrize("mode", ["mean_tokens", "cls_token"])
def test_the_target_is_marked_centred_and_pooled_as_the_model_says(marker_model, tmp_path, mode):
    folder = write_files(shutil.copytree(marker_model, tmp_path / "m"), pooling(mode))
    encoder = MarkerEncoder(folder, device="cpu")
    cases = {
        Marked.join("the ", "plant", " is big"): "▁the <t> ▁plant </t> ▁is ▁big",
        Marked.join("a " * 50, "plant", " b" * 50): "▁a ▁a ▁a ▁a <t> ▁plant </t> ▁b ▁b ▁b ▁b",
        Marked.join("<t> a ", "plant", ""): "▁< t > ▁a <t> ▁plant </t>",
        Marked.join("a (", "plant", ")."): "▁a ▁( <t> ▁plant </t> ▁ ).",
    }
    for vector, expected in zip(encoder.embed(list(cases))[0], cases.values(), strict=True):
        ids = encoder.tokenizer.convert_tokens_to_ids(f"<s> {expected} </s>".split())
        with torch.no_grad():
            states = encoder.model(torch.tensor([ids])).last_hidden_state[0]
        pooled = states.mean(0) if mode == "mean_tokens" else states[0]
        np.testing.assert_allclose(vector, pooled, atol=1e-5)


def test_it_runs_through_the_workflow(marker_model, tmp_path):
    project = small_project(tmp_path, models={"m": {"kind": "marker", "path": str(marker_model)}})
    assert project.run().table("ranking")["score"].notna().all()
    assert set(project.table("senses")["clustering"]) == {"average"}


def test_a_published_models_layout_is_fetched_and_read():
    assert read_pooling(fetch("sentence-transformers/all-MiniLM-L6-v2", None)) == (
        "mean",
        256,
        False,
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no readable modules.json"),
        ({"modules.json": json.dumps(MODULES)} | pooling("max"), "Only the mean or the CLS"),
        ({"modules.json": '[{"path": "2_Dense", "type": "models.Dense"}]'}, "a Dense module"),
    ],
)
def test_another_layout_is_refused(tiny_bert, tmp_path, files, message):
    write_files(shutil.copytree(tiny_bert, tmp_path / "m"), files)
    with pytest.raises(InputError, match=message):
        small_project(tmp_path, models={"m": {"kind": "marker", "path": "m"}}).plan()
