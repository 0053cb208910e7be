"""A list in a config changes, and nothing around it."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sensedrift.config.loading import parsed
from sensedrift.config.rewriting import with_value
from sensedrift.errors import InputError

BLOCK = (
    "targets:  # mine\n  - a  # first\n  # between\n  - name: b\n    pos: noun\n\n# next\nseed: 1\n"
)
B = {"name": "b", "pos": "noun"}


@pytest.mark.parametrize(
    ("text", "items", "expected"),
    [
        ("targets: [a, no]  # mine\n", ["a", "no", "c"], "targets: [a, no, c]  # mine\n"),
        ("targets: [a, b, c]\n", ["b", "c"], "targets: [b, c]\n"),
        ("targets: [a, b, c]\n", ["a", "b"], "targets: [a, b]\n"),
        ("targets: [a,  # x\n  b]\n", ["a"], "targets: [a,  # x\n  ]\n"),
        ("targets: [\n  a # x\n]\n", ["a", "b"], "targets: [\n  a, # x\n  b,\n]\n"),
        ("targets: [a]\n", ["a", "x, y: #"], 'targets: [a, "x, y: #"]\n'),
        ("\ufefftargets:\r\n- a", ["a", "é"], "\ufefftargets:\r\n- a\r\n- é\r\n"),
        ("seed: 1", ["a"], "seed: 1\ntargets: [a]\n"),
        ("targets:\nseed: 1\n", ["a"], "targets: [a]\nseed: 1\n"),
        ("targets: discover # c\n", ["a"], "targets: [a] # c\n"),
        ("targets:  # x\n  # y\n  a # z\n", ["a", "b"], "targets:  # x\n  # y\n  [a, b] # z\n"),
        ("targets:\n  name: b\n  pos: noun\n", [B], 'targets:\n  [{"name": "b", "pos": "noun"}]\n'),
        ('{"seed": 1}', ["a"], '{"targets": ["a"], "seed": 1}'),
        (BLOCK, ["a", B, "c"], BLOCK.replace("noun\n", "noun\n  - c\n")),
        (BLOCK, ["a"], BLOCK.replace("  - name: b\n    pos: noun\n", "")),
    ],
)
def test_comments_and_layout_stay(text, items, expected):
    assert with_value(text, "targets", items, Path()) == expected


WORDS = st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=6)


@given(st.lists(WORDS, min_size=2, max_size=5, unique=True), st.booleans(), st.integers(0, 4))
def test_any_word_can_come_and_go(words, flow, place):
    config = {"seed": "1", "targets": words[:-1], "tail": "x"}
    text = yaml.safe_dump(config, default_flow_style=flow, sort_keys=False, allow_unicode=True)
    text = with_value(text, "targets", words, Path())
    assert parsed(text) == config | {"targets": words}
    del words[place % len(words)]
    assert parsed(with_value(text, "targets", words, Path())) == config | {"targets": words}


@pytest.mark.parametrize(
    "text", ["plots: &x [a]\ntargets: *x\n", "targets:\n  a: b  # c\n  d: e\n"]
)
def test_what_would_change_another_key_or_lose_a_comment_is_refused(text):
    with pytest.raises(InputError, match="only you can change"):
        with_value(text, "targets", ["a", "b"], Path())
