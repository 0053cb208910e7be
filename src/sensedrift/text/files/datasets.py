"""Fetch the public data sets, and check them."""

import hashlib
import logging
import re
import zipfile
from importlib.metadata import version as version_of
from pathlib import Path
from typing import Any

import yaml

from sensedrift.config.sources import Source
from sensedrift.errors import InputError, first_line, suggestion
from sensedrift.store.files import recall_json, replacing, write_json

_HEADERS = {"User-Agent": f"sensedrift/{version_of('sensedrift')}"}
_TIMEOUT_SECONDS = 15
_ZENODO_FILE = re.compile(r"(.*)/records/(\d+)/files/(.+)")


def fetch_dataset(
    source: Source, registry: Path, folder: Path, warnings: list[str]
) -> tuple[Source, dict[str, Any]]:
    """The source with its format, address and zip filled in, and the config that suits the set."""
    datasets = yaml.safe_load(registry.read_bytes())
    name = source.dataset or ""
    if name not in datasets:
        raise InputError(
            f'{source.key}.dataset: unknown set "{name}". {suggestion(name, datasets)}'
        )
    versions = datasets[name]["versions"]
    version = source.version or next(iter(versions))
    if version not in versions:
        raise InputError(f"{source.key}.version: {name} has the versions {', '.join(versions)}.")
    usual = (folder / f"{name}-{version}.zip").resolve()
    url, path = source.url or versions[version], source.path or usual
    note = usual.with_suffix(".json")
    if not path.exists():
        with replacing(path) as scratch:
            _download(url, scratch, path)
            _check(scratch, url, versions[version], note)
    if path.is_file() and not _check(path, str(path), versions[version], note):
        warnings.append(
            f"the publisher's checksum of {name} {version} was not to be had, so the set is "
            "checked only against its first copy."
        )
    settled = {"format": datasets[name]["format"], "version": version, "url": url, "path": path}
    return source.model_copy(update=settled), datasets[name]["config"]


def _download(url: str, scratch: Path, path: Path) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    try:
        pooch.HTTPDownloader(headers=_HEADERS)(url, str(scratch), None)
        if not zipfile.is_zipfile(scratch):
            raise OSError("the answer is no zip file")
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot download {url} ({first_line(error):.60}). Fetch it on another machine, "
            f"and save it as {path}."
        ) from None


def _check(file: Path, origin: str, official: str, note: Path) -> bool:
    """Verify the MD5, and say whether it is the publisher's. If not, the first copy sets it."""
    noted, status = recall_json(note), file.stat()
    stamp = [status.st_ino, status.st_size, status.st_mtime_ns]
    if noted.get("stamp") == stamp:
        return bool(noted["published"])
    with file.open("rb") as stream:
        md5 = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    published = noted["md5"] if noted.get("published") else _published_md5(official)
    if md5 != (wanted := published or noted.get("md5", md5)):
        whose = "its publisher gives" if published else f"{note} has for the first copy"
        raise InputError(
            f"{origin} has the MD5 checksum {md5}, and {whose} {wanted}. It is damaged, or "
            f"another file. Fetch it anew from {official}."
        )
    write_json({"md5": md5, "published": bool(published), "stamp": stamp}, note)
    return bool(published)


def _published_md5(url: str) -> str | None:
    """The MD5 in Zenodo's record of the file. Zenodo has used two sets of names for the fields."""
    import requests

    if not (parts := _ZENODO_FILE.fullmatch(url)):
        return None
    try:
        address = f"{parts[1]}/api/records/{parts[2]}"
        files = requests.get(address, headers=_HEADERS, timeout=_TIMEOUT_SECONDS).json()["files"]
        (entry,) = (file for file in files if parts[3] in (file.get("key"), file.get("filename")))
        return str(entry["checksum"]).removeprefix("md5:")
    except (OSError, ValueError, LookupError, TypeError):
        return None
