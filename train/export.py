"""Writes a model folder so that an interrupted run leaves the old one intact."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from classifiers.errors import InputError
from classifiers.manifest import MANIFEST_FILE, Manifest
from classifiers.model import Model

_STAMP_DIGITS = 8


def check_destination(folder: Path) -> None:
    """Refuse, before any training, a folder whose files are not a model's to replace."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give a folder for the model")
    if folder.exists() and any(folder.iterdir()):
        try:
            _read_manifest(folder)
        except (OSError, ValueError):
            raise InputError(
                f"{folder} holds files but no model; give a new or empty folder"
            ) from None


def export(model: Model, folder: Path, documents: Mapping[str, str] | None = None) -> None:
    """Save a model, and documents such as its card, in place of any model in `folder`.

    Files are named by their content and the manifest is replaced last, so at every moment the
    folder holds one whole model.
    """
    check_destination(folder)
    contents = {name: model.read(name) for name in model.files}
    names = {name: _stamp(name, content) for name, content in contents.items()}
    manifest = _renamed(model.manifest, names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        replaced = _read_manifest(folder).files if (folder / MANIFEST_FILE).exists() else set()
        for name, content in contents.items():
            _write(folder / names[name], content)
        _write(folder / MANIFEST_FILE, f"{manifest.model_dump_json(indent=2)}\n".encode())
        for name, text in (documents or {}).items():
            _write(folder / name, text.encode())
        for name in replaced - manifest.files:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}; give another folder") from error


def _renamed(manifest: Manifest, names: Mapping[str, str]) -> Manifest:
    stages = tuple(
        stage.model_copy(
            update={"graph": names[stage.graph], "table": stage.table and names[stage.table]}
        )
        for stage in manifest.stages
    )
    return manifest.model_copy(update={"stages": stages})


def _read_manifest(folder: Path) -> Manifest:
    return Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())


def _stamp(name: str, content: bytes) -> str:
    stem, *_, suffix = name.split(".")
    return f"{stem}.{sha256(content).hexdigest()[:_STAMP_DIGITS]}.{suffix}"


def _write(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
