"""Fetch the public data sets."""

import logging
import zipfile
from pathlib import Path
from typing import Any

import yaml

from sensedrift.config.sources import Source
from sensedrift.errors import InputError, first_line, suggestion


def fetch_dataset(source: Source, registry: Path, folder: Path) -> tuple[Source, dict[str, Any]]:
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
    url, path = (
        source.url or versions[version],
        source.path or (folder / f"{name}-{version}.zip").absolute(),
    )
    if not path.exists():
        _download(url, path)
    settled = {"format": datasets[name]["format"], "version": version, "url": url, "path": path}
    return source.model_copy(update=settled), datasets[name]["config"]


def _download(url: str, path: Path) -> None:
    import pooch

    def download(url: str, scratch: str, _: object) -> None:
        pooch.HTTPDownloader()(url, scratch, None)
        if not zipfile.is_zipfile(scratch):
            raise OSError("the answer is no zip file")

    pooch.get_logger().setLevel(logging.ERROR)
    try:
        pooch.retrieve(url, None, path.name, path.parent, downloader=download)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot download {url} ({first_line(error):.60}). Fetch it on another machine, "
            f"and save it as {path}."
        ) from None
