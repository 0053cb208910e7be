"""WordNet and SemCor, as NLTK keeps them."""

import os
import shutil
import socket
import stat
import warnings
from io import StringIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from platformdirs import user_cache_path

from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.store.files import replacing

_TIMEOUT_SECONDS = 15


def corpus_files(name: str) -> list[Path]:
    """A corpus's files, from NLTK_DATA or NLTK's other folders, or else downloaded."""
    import nltk

    def find() -> Path | None:
        folders = (Path(top, "corpora") for top in nltk.data.path)
        places = (folder / (name + end) for folder in folders for end in ("", ".zip"))
        return next((place.absolute() for place in places if place.exists()), None)

    if not find():
        timeout = socket.getdefaulttimeout()
        socket.setdefaulttimeout(_TIMEOUT_SECONDS)  # NLTK would wait for ever behind a firewall.
        try:
            nltk.download(name, quiet=True, raise_on_error=True, print_error_to=StringIO())
        except (OSError, ValueError):
            raise InputError(
                f"NLTK's corpus {name} cannot be downloaded. Check the network, or fetch it "
                "on another machine, and name its nltk_data folder in NLTK_DATA."
            ) from None
        finally:
            socket.setdefaulttimeout(timeout)
    corpus = find() or Path(name)
    if not _is_readable(name) and corpus.exists() and _is_trusted(corpus):
        corpus = _own_copy(corpus)
        nltk.data.path.insert(0, str(corpus.parents[1]))
    if not _is_readable(name):
        raise InputError(
            f"NLTK cannot read {corpus}. It is damaged, or another account can write to it, which "
            "NLTK refuses. Put a copy of your own in a folder that NLTK_DATA names."
        )
    return [corpus] if corpus.is_file() else sorted(p for p in corpus.rglob("*") if p.is_file())


def _is_readable(name: str) -> bool:
    import nltk

    try:
        with warnings.catch_warnings(action="ignore"):
            nltk.data.find(f"corpora/{name}/README").open().close()
    except (OSError, LookupError, ValueError, BadZipFile):
        return False
    return True


def _is_trusted(corpus: Path) -> bool:
    """Whether the corpus is the user's or the administrator's, and not writable by everyone."""
    statuses = [path.stat() for path in (corpus, *corpus.rglob("*"))]
    return all(s.st_uid in (0, os.getuid()) and not s.st_mode & stat.S_IWOTH for s in statuses)


def _own_copy(corpus: Path) -> Path:
    """Copy a corpus to the cache. NLTK refuses group-writable or hard-linked (conda's) files."""
    top = user_cache_path("sensedrift") / "nltk_data" / digest(corpus)[:12]
    for file in sorted([corpus] if corpus.is_file() else corpus.rglob("*")):
        copy = top / "corpora" / file.relative_to(corpus.parent)
        if file.is_file() and not copy.exists():
            with replacing(copy) as scratch:
                shutil.copyfile(file, scratch)
                scratch.chmod(0o600)
    for folder in (top, *filter(Path.is_dir, top.rglob("*"))):
        folder.chmod(0o700)
    return top / "corpora" / corpus.name


def open_corpus(name: str, file: Path) -> Any:
    """NLTK's reader for the corpus that `file` is a part of."""
    import nltk

    top = next(folder for folder in file.parents if folder.name == "corpora").parent
    others = [folder for folder in nltk.data.path if folder != str(top)]
    nltk.data.path[:] = [str(top)]  # Otherwise a folder elsewhere would come before a zip here.
    try:
        (corpus := getattr(nltk.corpus, name)).ensure_loaded()
    finally:
        nltk.data.path.extend(others)
    return corpus
