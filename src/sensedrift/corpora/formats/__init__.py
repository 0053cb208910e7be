"""The input formats. Each is one module here, and one line in `FORMATS`.

Every module has `files(source)`. A corpus has `survey(source)` and
`read(source, files, language)`, which yields `Sentences`. A set of ready-made uses has
`read_uses(source, language)` and `golds(source, periods)` instead.
"""

from typing import NamedTuple


class Format(NamedTuple):
    keys: tuple[str, ...]  # the config keys that it reads
    ready_made: bool = False
    tagged: bool = False


FORMATS = {
    "sotu": Format(("metadata", "where")),
    "table": Format(("path", "encoding", "columns", "metadata", "where")),
    "wug": Format(("path", "encoding"), ready_made=True),
}
