"""Settings that can be part of a key."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """What a stage is given, or a part of that."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class UserFile(Settings):
    path: Path
    checksum: str

    def in_key(self) -> str:
        return self.checksum
