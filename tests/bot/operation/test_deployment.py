import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from bot.config import load_config
from bot.store.opening import open_database
from tests.bot.operation.test_upgrading import FOLDER, TELEGRAM
from tests.bot.stage import INSULT

ROOT = Path(__file__).parents[3]


def configure(settings, data, keys):
    subprocess.run(["sh", ROOT / "deploy/configure.sh", settings, data, keys], check=True)


def test_a_new_service_gets_a_folder_for_each(tmp_path):
    settings = Path(shutil.copy(ROOT / "config.example.toml", tmp_path))
    configure(settings, "/data", "/keys")
    configure(settings, "/other", "/other")
    written = tomllib.loads(settings.read_text())
    assert (written["data_dir"], written["key_dir"]) == ("/data", "/keys")


@pytest.mark.parametrize("set_up", ["service", "compose"])
async def test_an_upgrade_moves_the_key_to_its_own_folder(tmp_path, monkeypatch, set_up):
    data, keys = shutil.copytree(FOLDER, tmp_path / "data"), tmp_path / "keys"
    settings = tmp_path / "config.toml"
    settings.write_text(f'data_dir = "{data}"\nkey_file = ""\n[telegram]\ntoken = "1:a"\n')
    if set_up == "service":
        configure(settings, "/unused", keys)
    else:
        compose = (ROOT / "deploy/compose.yaml").read_text()
        assert "RIFQ_KEY_DIR: /keys" in compose
        assert "- keys:/keys" in compose
        monkeypatch.setenv("RIFQ_KEY_DIR", str(keys))
    for _ in range(2):
        async with open_database(load_config(settings)) as opened, opened.transaction() as store:
            assert (await store.cases.get(TELEGRAM, 2)).evidence.text == INSULT
    assert [key.parent for key in tmp_path.rglob("*.key")] == [keys]
