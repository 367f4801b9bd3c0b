"""Where the public corpora's files come from: a pinned URL or a folder, by checksum either way."""

from functools import cache
from pathlib import Path

import pooch

from classifiers.errors import InputError
from classifiers.tables import read_table
from train.data_files import DATA, columns


@cache
def _pinned() -> dict[str, dict[str, str]]:
    rows = read_table(DATA / "corpora.tsv", columns("file", "sha256", "url"))
    return {row.cells["file"]: row.cells for row in rows}


def fetch(file: str, folder: Path | None = None) -> Path:
    """Give a corpus file from `folder`, or else from the user's cache, downloading it once."""
    pin = _pinned()[file]
    if folder is None:
        try:
            cache_folder = pooch.os_cache("rifq") / Path(file).parent
            return Path(pooch.retrieve(pin["url"], pin["sha256"], Path(file).name, cache_folder))
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot download {pin['url']} ({type(error).__name__}); "
                f"check the connection, or give a folder that holds {file} with --corpora"
            ) from error
    path = folder / file
    if not path.is_file():
        raise InputError(f"{path} is missing; download it from {pin['url']}")
    if pooch.file_hash(str(path)) != pin["sha256"]:
        raise InputError(f"{path} has the wrong checksum; download it again from {pin['url']}")
    return path
