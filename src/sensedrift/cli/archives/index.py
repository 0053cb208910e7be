"""`archive.json`, which says what kind of archive it lies in."""

from pydantic import BaseModel

LAYOUT = 2


class Index(BaseModel):
    """An archive's index. Layout 1 has only `with_text`, and numbers no document, use or path."""

    layout: int = 1
    with_text: bool
    members: dict[str, str] = {}  # their checksums
    # For each numbered path, the size of one of its files, by which a copy is found.
    landmarks: dict[str, int] = {}
    left_out: list[str] = []  # what a repeat will lack

    @property
    def is_numbered(self) -> bool:
        return self.layout > 1 and not self.with_text
