"""The operator's settings: a TOML file, and the environment for secrets."""

import hashlib
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import platformdirs
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from classifiers.errors import InputError
from policies.documents import Document, read_toml, validate
from policies.durations import DAY
from policies.loading import build_policy, load_document
from policies.schema import AnyCase, Duration, Preset, Table

Language = Literal["ar", "en"]

DEFAULT_FILE = Path("config.toml")
ENVIRONMENT = {
    "TELEGRAM_BOT_TOKEN": ("telegram", "token"),
    "TELEGRAM_WEBHOOK_SECRET": ("telegram", "webhook_secret"),
    "TELEGRAM_PROXY": ("telegram", "proxy"),
    "DISCORD_BOT_TOKEN": ("discord", "token"),
    "DISCORD_PROXY": ("discord", "proxy"),
    "RIFQ_DATABASE_URL": ("database_url",),
    "RIFQ_DATA_DIR": ("data_dir",),
    "RIFQ_KEY_DIR": ("key_dir",),
}
NO_TOKEN = """no bot token. Get one, then run this again:
  Telegram: send /newbot to @BotFather, then  export TELEGRAM_BOT_TOKEN=...
  Discord:  create an application at https://discord.com/developers/applications,
            open Bot, press Reset Token, then  export DISCORD_BOT_TOKEN=..."""
_EXPECTED_PROXY = (
    "expected http://host:port or socks5://host:port, with user:password@ before the host "
    "if it needs them. Percent-encode any / ? or # in the password"
)
_PASSWORD = re.compile(r"://[^:/]*:(.+)@")


def _address(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise ValueError(f"expected an address that starts with {schemes[0]}://")
        return url.rstrip("/")

    return AfterValidator(check)


def _system_proxy(table: dict[str, Any]) -> str:
    """Return HTTPS_PROXY, if it applies to a platform that is served."""
    api = urlsplit(table.get("api_url", ""))
    applies = table.get("token") and api.scheme == "https" and not proxy_bypass(api.netloc)
    return getproxies().get("https", "") if applies else ""


def _is_proxy_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "socks5") and bool(parts.hostname and parts.port)
    except ValueError:  # its message could quote the password
        return False


Secret = Annotated[SecretStr, BeforeValidator(lambda value: str(value).strip())]
Port = Annotated[int, Field(ge=0, le=65_535)]
NO_SECRET = SecretStr("")


class PlatformConfig(Table):
    """A platform's table. The platform is served if it has a token."""

    token: Secret = NO_SECRET
    api_url: str = ""
    proxy: Secret = Field(default=NO_SECRET, validate_default=True)

    @field_validator("proxy")
    @classmethod
    def _proxy_is_usable(cls, proxy: SecretStr, table: ValidationInfo) -> SecretStr:
        url = proxy.get_secret_value() or _system_proxy(table.data)
        # Names are always looked up by the proxy, which is all that socks5h asks for.
        url = re.sub("^socks5h:", "socks5:", url)
        if url and not _is_proxy_address(url):
            source = "" if proxy else "taken from HTTPS_PROXY; "
            raise ValueError(source + _EXPECTED_PROXY)
        return SecretStr(url)


class TelegramConfig(PlatformConfig):
    """How to reach Telegram."""

    api_url: Annotated[str, _address("https", "http")] = "https://api.telegram.org"
    webhook_url: Annotated[str, _address("https", "http")] = ""  # empty: poll
    webhook_secret: Secret = NO_SECRET  # empty: a new one on each start
    webhook_host: str = "127.0.0.1"
    webhook_port: Port = 8443


class DiscordConfig(PlatformConfig):
    """How to reach Discord."""

    api_url: Annotated[str, _address("https", "http")] = "https://discord.com/api/v10"
    gateway_url: Annotated[str, _address("wss", "ws")] = "wss://gateway.discord.gg"
    shard_count: int = Field(default=1, ge=1)
    shard_ids: tuple[int, ...] = ()  # empty: all of them
    catch_up: Duration = DAY

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if not all(0 <= shard < self.shard_count for shard in self.shard_ids):
            raise ValueError("each of shard_ids must be below shard_count")
        return self


class PrivacyConfig(Table):
    """How long things are kept."""

    keep_evidence: Duration = 30 * DAY
    keep_after_removal: Duration = 7 * DAY
    policy_url: Annotated[str, _address("https", "http"), Field(max_length=500)] = ""


class MonitoringConfig(Table):
    """The health and Prometheus endpoints."""

    port: Port = 0  # 0: off
    host: str = "127.0.0.1"


class Config(Table):
    """Everything in `config.example.toml`."""

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("rifq"))
    key_dir: Path = Field(default_factory=lambda: platformdirs.user_config_path("rifq-keys"))
    key_file: Path | None = None
    database_url: Secret = NO_SECRET
    model: Path | None = None
    language: Annotated[Language, AnyCase] = "ar"
    policy: Document = Field(default_factory=lambda: {"extends": str(Preset.BALANCED)})
    allowed_groups: frozenset[Annotated[str, BeforeValidator(str)]] = frozenset()
    notice_lifetime: Duration = 120
    telegram: TelegramConfig = Field(default_factory=TelegramConfig)
    discord: DiscordConfig = Field(default_factory=DiscordConfig)
    privacy: PrivacyConfig = Field(default_factory=PrivacyConfig)
    monitoring: MonitoringConfig = Field(default_factory=MonitoringConfig)

    @property
    def key_path(self) -> Path:
        """The key's file. It is named after `data_dir`, so that two bots never share one."""
        place = hashlib.sha256(os.fsencode(self.data_dir.resolve())).hexdigest()[:8]
        return self.key_file or self.key_dir / f"rifq-{place}.key"

    @property
    def platforms(self) -> dict[str, PlatformConfig]:
        """Each platform's table, by the platform's name."""
        return {name: table for name, table in self if isinstance(table, PlatformConfig)}

    @property
    def secrets(self) -> list[str]:
        values = (value for table in (self, *self.platforms.values()) for _, value in table)
        held = [each.get_secret_value() for each in values if isinstance(each, SecretStr) and each]
        passwords = [password for each in held for password in _PASSWORD.findall(each)]
        return [*held, *passwords, *map(unquote, passwords)]


def openness(config: Config) -> str:
    """Say which groups may use the bot, for the operator."""
    if config.allowed_groups:
        return f"the groups in allowed_groups only ({len(config.allowed_groups)} listed)"
    return "any group that adds the bot; to close it, set allowed_groups (see docs/operations.md)"


def load_config(path: Path | None = None) -> Config:
    """Read a file, or `config.toml` if there is one. The environment wins over either."""
    if path is None and DEFAULT_FILE.exists():
        path = DEFAULT_FILE
    try:
        document = read_toml(path) if path else {}
        _resolve_files(document, path.parent if path else Path())
        _add_environment(document)
        return validate(Config, document)
    except InputError as error:
        raise InputError(f"{path or 'settings'}: {error}") from None


def _resolve_files(document: Document, folder: Path) -> None:
    """Take paths as relative to the file that names them, and read the policy in."""
    for key in ("data_dir", "key_dir", "key_file", "model"):
        if document.get(key) == "":
            del document[key]
        elif isinstance(document.get(key), str):
            document[key] = folder / Path(document[key]).expanduser()
    policy = document.get("policy")
    try:
        if isinstance(policy, str):
            is_preset = policy.lower() in list(Preset)
            source = policy if is_preset else str(folder / Path(policy).expanduser())
            document["policy"] = load_document(source)
        elif isinstance(policy, dict):
            build_policy(policy)
    except InputError as error:
        raise InputError(f"policy: {error}") from None


def _add_environment(document: Document) -> None:
    for variable, (*tables, key) in ENVIRONMENT.items():
        table = document.setdefault(tables[0], {}) if tables else document
        if os.environ.get(variable, "").strip() and isinstance(table, dict):
            table[key] = os.environ[variable]
