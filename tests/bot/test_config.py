import tomllib
from pathlib import Path

import pytest

from bot.config import ENVIRONMENT, Config, load_config
from classifiers.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


@pytest.fixture(autouse=True)
def _bare_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for variable in ENVIRONMENT:
        monkeypatch.delenv(variable, raising=False)


def keys(table):
    return {key: keys(value) if isinstance(value, dict) else None for key, value in table.items()}


def test_the_example_shows_every_key_with_its_default():
    assert load_config(EXAMPLE) == load_config() == Config()
    assert keys(tomllib.loads(EXAMPLE.read_text())) == keys(Config().model_dump() | {"policy": ""})


def test_the_environment_wins_over_the_file(monkeypatch):
    Path("config.toml").write_text('[telegram]\ntoken = "1:file"')
    assert load_config().telegram.token.get_secret_value() == "1:file"
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", " 2:environment\n")
    assert load_config().telegram.token.get_secret_value() == "2:environment"


def test_paths_are_relative_to_the_file(tmp_path):
    (folder := tmp_path / "etc").mkdir()
    (folder / "mine.toml").write_text('extends = "strict"')
    (folder / "rifq.toml").write_text('data_dir = "data"\npolicy = "mine.toml"')
    config = load_config(folder / "rifq.toml")
    assert (config.data_dir, config.policy) == (folder / "data", {"extends": "strict"})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('language = "fr"', "language: expected 'ar' or 'en'"),
        ('[telegram]\ntokn = "1:secret"', "telegram.tokn: unknown key"),
        ('telegram = "1:secret"', "telegram: expected a table"),
        ('[discord]\napi_url = "discord.com"', "discord.api_url: expected an address"),
        ("[policy]\nrule = []", "policy: rule: unknown key"),
        ("[discord]\nshard_ids = [1]", "below shard_count"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_quoted(text, said):
    Path("config.toml").write_text(text)
    with pytest.raises(InputError, match=said) as error:
        load_config()
    assert "secret" not in str(error.value)
