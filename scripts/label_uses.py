"""Find the uses that the user's tables name, and settle which of their acts hold."""

from sensedrift.senses.corrections.stored import LABELS, Labelled, write_notes
from sensedrift.store.folders import Files, Folder, Output
from sensedrift.store.store import Store
from sensedrift.study.steps.label_uses import Labelling, find_labelled, label_warnings
from sensedrift.study.word import Word
from sensedrift.text.sentences import Corpus

TITLE = "Finding your labelled uses"
settings = Labelling.of


def main(store: Store, given: Labelling, out: Output, words: list[Word], corpus: Corpus) -> Files:
    files = find_labelled(store, words, given, corpus)
    headers = [file.header for file in Folder(out.path, files).within(LABELS, Labelled)]
    write_notes(
        out.path,
        label_warnings(words, given.labels, files),
        excluded=sum(header.excluded for header in headers),
        refound=sum(header.refound for header in headers),
    )
    return files
