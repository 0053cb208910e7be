"""Training on the tiny BERT."""

import pytest
import torch
from projects import documents

from sensedrift.marked import Marked
from sensedrift.models.training import descent, masked
from sensedrift.models.transformer import Encoder

TEXTS = [Marked(text, 0, 3) for row in documents() for text in row["text"].split(". ")]


def adapted(folder, **options):
    encoder = Encoder(folder, device="cpu", loader="AutoModelForMaskedLM")
    steps = descent.Descent(encoder.model, 1e-3, **options)
    losses = masked.adapt(encoder, TEXTS, steps, steps=4, batch=1024, seed=0)
    return losses, torch.cat([weight.flatten() for weight in encoder.model.parameters()])


def test_threads_and_an_interruption_change_no_weight(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "SAVE_SECONDS", 0)
    saved, seen = tmp_path / "state", []

    def die_in_step_three(text):
        if text.startswith("step 3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        adapted(tiny_bert, saved=saved, progress=die_in_step_three)
    losses, weights = adapted(tiny_bert, saved=saved, threads=2, progress=seen.append)
    assert [text[:6] for text in seen] == ["step 3", "step 4"]
    expected, uninterrupted = adapted(tiny_bert)
    assert losses == expected
    assert torch.equal(weights, uninterrupted)
    assert losses[4] < losses[0]


def test_the_packed_pass_trains_as_the_models_own_does(tiny_bert, monkeypatch):
    packed, _ = adapted(tiny_bert)
    monkeypatch.setattr(masked, "can_pack", lambda model: False)
    assert packed == pytest.approx(adapted(tiny_bert)[0], 1e-3)


def test_bfloat16_trains_too(tiny_bert):
    losses, weights = adapted(tiny_bert, precision="bfloat16")
    assert losses[4] < losses[0]
    assert weights.dtype == torch.float32
