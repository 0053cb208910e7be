"""All that a request can say, in its query or its body."""

from typing import Literal

from pydantic import Base64Bytes, Field

from sensedrift.audit.judgments import MAX_NAME
from sensedrift.config.loading import checked
from sensedrift.config.sources import Target
from sensedrift.report.figures.layout import Layout
from sensedrift.workbench.reading import Filters

LISTS = "values", "senses"  # A query can repeat these.


class Asked(Filters):
    word: str = ""
    forms: str = ""
    pos: str | None = None
    case: bool = False
    sense: int | None = None
    page: int = Field(1, ge=1)
    use: str = ""
    reach: int = Field(5, ge=0)
    key: str = ""  # of a sense
    job: str = ""
    change: Literal["add", "discover", "count"] = "add"
    rows: list[dict[str, str]] = []

    annotator: str = Field("", max_length=MAX_NAME)
    size: int = 50
    rulings: bool = False
    name: str = ""  # of a file, a figure or a sense
    content: Base64Bytes = b""
    comparison: str = ""
    rival: str = ""  # a word, and after a tab the name of a sense

    senses: tuple[str, ...] = ()
    bins: str | None = None
    title: str | None = None
    untitled: bool = False
    width: str = "8.5"
    kind: Literal["pdf", "png", "svg", "tsv"] = "pdf"

    @property
    def target(self) -> Target:
        keys = {"forms": self.forms, "pos": self.pos, "case_sensitive": self.case}
        return checked(Target, {"name": self.word, **keys}, "the word", None)

    @property
    def filters(self) -> Filters:
        return Filters(**{name: getattr(self, name) for name in Filters.model_fields})

    @property
    def layout(self) -> Layout:
        title = "" if self.untitled else self.title
        return Layout(senses=self.senses, bins=self.bins, title=title, width=self.width)
