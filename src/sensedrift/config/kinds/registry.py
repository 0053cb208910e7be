"""The kinds of model. Each has one line here, and a module of its name beside this one."""

from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field

from sensedrift.config.kinds.interface import ModelKind

_CLASSES = {
    "sense_tuned": "SenseTuned",
    "transformer": "Transformer",
    "marker": "Marker",
    "ppmi_svd": "PpmiSvd",
    "word2vec": "Word2Vec",
    "random_indexing": "RandomIndexing",
    "procrustes": "Procrustes",
    "plugin": "Plugin",
    "concatenation": "Concatenation",
}
KINDS: dict[str, type[ModelKind]] = {
    kind: getattr(import_module(f"sensedrift.config.kinds.{kind}"), name)
    for kind, name in _CLASSES.items()
}

if TYPE_CHECKING:
    Model = ModelKind
else:
    Model = Annotated[Union[*KINDS.values()], Field(discriminator="kind")]
