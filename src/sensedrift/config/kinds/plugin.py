"""The kind `plugin`."""

from typing import Literal

from pydantic import JsonValue, ValidationError, field_validator, validate_call

from sensedrift import plugins
from sensedrift.config.kinds.interface import Embed, PerUse
from sensedrift.errors import InputError, suggestion


class Plugin(PerUse):
    """A model that [another package adds](development.md#extending)."""

    kind: Literal["plugin"] = "plugin"
    name: str
    """The name of the plugin's entry point."""
    options: dict[str, JsonValue] = {}
    """The plugin's own settings."""

    @field_validator("name")
    @classmethod
    def _installed(cls, name: str) -> str:
        if name not in (names := plugins.names("models")):
            hint = suggestion(name, names) if names else "Install its package."
            raise ValueError(f'no installed package adds the model "{name}". {hint}')
        return name

    def load(self) -> Embed:
        """Load the plugin, converting the config's text values to the types that it names."""
        try:
            embed: Embed = validate_call(plugins.load("models", self.name))(**self.options)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f'the model "{self.name}", options.{problem["loc"][0]}: {problem["msg"]}.'
            ) from None
        return embed

    def fingerprint(self) -> str:
        return plugins.fingerprint("models", self.name)

    def describe(self, language: str) -> str:
        return f"its vector from the model “{self.name}”"
