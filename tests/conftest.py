import gc

import pytest


def pytest_collection_finish():
    """Collect garbage as seldom as `rifq` does, and never look through the imports for it."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """Keep the default folders for data and keys out of the real home, in subprocesses too."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.delenv("RIFQ_KEY_DIR", raising=False)
