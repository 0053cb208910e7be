"""Find a transformer's files, and check them without loading it."""

import json
import logging
from contextlib import suppress
from pathlib import Path

from sensedrift.errors import InputError, first_line

_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # in order of preference
# The default checkpoints, as they were tested. A branch can move, and a commit cannot.
_PINNED = {
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "FacebookAI/xlm-roberta-large": "c23d21b0620b635a76227c604d44e43a9f0ee389",
    "google-bert/bert-base-german-cased": "0b061b4f7ce140d10dce6b6bd8a77da8ec80931b",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


def fetch(checkpoint: str, revision: str | None) -> Path:
    """The checkpoint's folder, named after its commit. A downloaded one needs no network."""
    revision = revision or _PINNED.get(checkpoint)
    with suppress(OSError, ValueError):
        wanted = _SMALL_FILES + _WEIGHTS[:1]
        folder = _download(checkpoint, revision, wanted, offline=True)
        if _complete(folder):
            return folder
    from huggingface_hub import HfApi, constants
    from huggingface_hub.utils import disable_progress_bars

    if constants.HF_HUB_OFFLINE:
        raise InputError(
            f'the checkpoint "{checkpoint}" is not downloaded, and HF_HUB_OFFLINE forbids that. '
            "Unset the variable for one run, or give a local folder as path."
        )
    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        names = HfApi().list_repo_files(checkpoint, revision=revision)
        weights = [kind for kind in _WEIGHTS if any(Path(name).match(kind) for name in names)]
        logging.getLogger(__name__).info("Downloading %s, once. This can take minutes.", checkpoint)
        return _download(checkpoint, revision, _SMALL_FILES + weights[:1])
    except Exception as error:  # The Hub's client raises its HTTP library's errors as they are.
        name = f"{checkpoint}@{revision}" if revision else checkpoint
        raise InputError(
            f'cannot get the checkpoint "{name}" from Hugging Face ({first_line(error):.80}). '
            "Check its name and the network, or give a local folder as path."
        ) from None


def _download(name: str, revision: str | None, files: list[str], *, offline: bool = False) -> Path:
    from huggingface_hub import snapshot_download  # Slow, and most models need none.

    return Path(
        snapshot_download(
            name,
            revision=revision,
            allow_patterns=files,
            ignore_patterns="[!0-9]*/*",  # sentence-transformers numbers its folders.
            local_files_only=offline,
        )
    )


def _complete(folder: Path) -> bool:
    has_tokenizer = any(any(folder.glob(kind)) for kind in ("tokenizer.json", "vocab.*", "*.model"))
    has_weights = any(any(folder.glob(kind)) for kind in _WEIGHTS)
    return has_tokenizer and has_weights and (folder / "config.json").exists()


def model_files(folder: Path) -> list[Path]:
    kinds = [*_SMALL_FILES, *_WEIGHTS, "[0-9]*/config.json"]
    return sorted(file for kind in kinds for file in folder.glob(kind))


def lacks_language_head(folder: Path) -> bool:
    kinds = json.loads((folder / "config.json").read_text(encoding="utf-8")).get("architectures")
    return bool(kinds) and not kinds[0].endswith(("MaskedLM", "PreTraining", "LMHeadModel"))


def layer_count(folder: Path) -> int:
    if not _complete(folder):
        raise InputError(f"{folder} lacks a model's config.json, weights or tokenizer.")
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    counts = [config[key] for key in ("num_hidden_layers", "n_layers", "n_layer") if key in config]
    if config.get("is_encoder_decoder") or not counts:
        raise InputError(f"{folder} holds a {config.get('model_type')} model, which is no encoder.")
    return int(counts[0])
