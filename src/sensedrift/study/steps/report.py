"""Put each word's verdict into its page."""

from sensedrift.naming import safe_name
from sensedrift.report.stored import PAGE
from sensedrift.report.verdicts import filled
from sensedrift.store.files import replacing, sha256
from sensedrift.store.folders import PUBLISHED, File, Files, Output
from sensedrift.store.settings import ByWord, Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.word import Word


class Gaps(Settings):
    texts: ByWord[dict[str, str]]


def page_of(target: str) -> str:
    """Give its path within the report."""
    return f"words/{safe_name(target)}.html"


@word_by_word
def finish_page(store: Store, word: Word, given: Gaps, out: Output) -> Files:
    """The cache need not hold it, since it takes no time."""
    page = filled(word.presented.column(PAGE)[0], given.texts[word.name.target])
    with replacing(path := out.published(name := f"report/{page_of(word.name.target)}")) as scratch:
        scratch.write_text(page, "utf-8")
    return {f"{PUBLISHED}/{name}": File(path, sha256(path), word.name)}
