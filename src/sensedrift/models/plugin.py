"""Use vectors from a model that another package adds."""

from typing import Any

import numpy as np
from pydantic import ValidationError, validate_call

from sensedrift import plugins
from sensedrift.corpora.records import Marked
from sensedrift.errors import InputError
from sensedrift.models.vectors import Vectors


class PluginModel:
    def __init__(self, name: str, options: dict[str, Any]) -> None:
        """A config's values are text, so they are converted to the types that the plugin names."""
        self._name = name
        try:
            self._embed = validate_call(plugins.load("models", name))(**options)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f'the model "{name}", options.{problem["loc"][0]}: {problem["msg"]}.'
            ) from None

    def __call__(self, texts: list[Marked]) -> Vectors:
        vectors = np.asarray(self._embed(texts) if texts else np.empty((0, 1)), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise InputError(
                f'the model "{self._name}" gave an array of shape {vectors.shape} for '
                f"{len(texts)} uses. It must give a row for each."
            )
        return vectors
