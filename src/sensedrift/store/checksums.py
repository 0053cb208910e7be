"""The checksums of the user's files."""

from collections.abc import Iterable
from pathlib import Path

from sensedrift.errors import InputError
from sensedrift.store.files import recall_json, sha256, write_json
from sensedrift.store.permissions import open_to_group


def checksums(files: Iterable[Path], cache: Path, remember: bool = True) -> dict[str, str]:
    """Each file's SHA-256, by path. A file that has not been touched is not read again."""
    memo, fresh, by_path = recall_json(cache / "checksums.json"), {}, {}
    for file in files:
        try:
            status, known = file.stat(), memo.get(str(file), [])
            stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
            if known[:3] != stamp:
                known = fresh[str(file)] = [*stamp, sha256(file)]
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}.") from None
        by_path[str(file)] = known[3]
    if fresh and remember:
        with open_to_group(cache):
            write_json(memo | fresh, cache / "checksums.json")
    return by_path
