"""Runs `arabic-toxic`, the peer, in an environment of its own, since it pins scikit-learn."""

import json
import subprocess
import venv
from collections.abc import Sequence
from pathlib import Path

PEER = "arabic-toxic==0.2.3"

_ENVIRONMENT = Path(__file__).parent.parent / ".venv-peer"
_CLASSIFY = """
import json, sys
from arabic_toxic import classify_many
json.dump([bool(result["is_toxic"]) for result in classify_many(json.load(sys.stdin))], sys.stdout)
"""


def peer_python(*packages: str) -> Path:
    """Give the interpreter of an environment that has the peer and `packages`, made if need be."""
    python = _ENVIRONMENT / "bin" / "python"
    if not python.exists():
        venv.create(_ENVIRONMENT, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, PEER, *packages], check=True)
    return python


def peer_verdicts(python: Path, texts: Sequence[str]) -> list[bool]:
    """Say which texts the peer finds toxic."""
    command = [str(python), "-W", "ignore", "-c", _CLASSIFY]
    return list(json.loads(subprocess.check_output(command, input=json.dumps(texts), text=True)))
