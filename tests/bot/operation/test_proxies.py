"""Both platforms, through real HTTP and SOCKS5 proxies."""

import logging

import pytest

from bot.config import Config
from bot.logs import start_logging
from classifiers.errors import InputError
from policies.documents import validate
from tests.bot.stage import INSULT, shown
from tests.servers.proxy import INSTALLED, OUTGOING, Proxy


@pytest.fixture(params=["http", "socks5"])
async def proxy(request, tmp_path):
    if not INSTALLED:
        pytest.skip("tinyproxy and microsocks are not installed")
    async with Proxy(request.param, tmp_path) as proxy:
        yield proxy


def through(server, url):
    return {server.platform: server.settings | {"proxy": url}}


async def test_every_connection_goes_through_it(proxy, stopped_bot, server, group, sara):
    await stopped_bot.start(**through(server, proxy.url()))
    insult = server.post(group, sara, INSULT)
    file = ("policy.toml", b'extends = "strict"')
    ask = server.command(group, group.owner, "policy", action="import", file=file)
    await server.until(lambda: insult.deleted and "strict" in shown(*server.answers(ask)))
    assert server.peers == {OUTGOING}


async def test_its_outage_is_outlasted_and_never_bypassed(
    proxy, stopped_bot, server, group, sara, caplog
):
    await proxy.stop()
    await stopped_bot.launch(**through(server, proxy.url()))
    await server.until(lambda: "the proxy cannot be reached" in caplog.text)
    await proxy.start()
    await stopped_bot.settle()
    insult = server.post(group, sara, INSULT)
    await server.until(lambda: insult.deleted)
    assert server.peers == {OUTGOING}
    assert proxy.password not in caplog.text


async def test_doctor_uses_it_and_names_a_wrong_password(proxy, server, operator):
    assert not (await operator("doctor", **through(server, proxy.url()))).error
    assert server.peers == {OUTGOING}
    result = await operator("doctor", **through(server, proxy.url("hunter2")))
    assert "the proxy refused the password" in result.out
    assert "hunter2" not in result.out + result.err + result.error


def test_its_password_is_kept_out_of_the_log(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    url = "socks5h://rifq:hun%2Fter2@127.0.0.1:1080"
    start_logging(Config(discord={"proxy": url}).secrets)
    logging.getLogger("bot").warning("%s %s", url, "hun/ter2")
    logged = capsys.readouterr().err
    assert "[secret]" in logged
    assert "ter2" not in logged


@pytest.mark.parametrize(
    "url", ["127.0.0.1:1080", "ftp://a:hunter2@b:1", "http://a:hunter2@b", "http://a:hunter2/@b:1"]
)
def test_a_wrong_address_is_explained_without_being_quoted(url):
    with pytest.raises(InputError, match=r"telegram\.proxy: expected http://") as error:
        validate(Config, {"telegram": {"proxy": url}})
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("platform", ["telegram", "discord"])
def test_https_proxy_stands_in_unless_no_proxy_says_otherwise(platform, monkeypatch):
    def proxy_of(**table):
        config = Config(**{platform: {"token": "1:a", **table}})
        return config.platforms[platform].proxy.get_secret_value()

    monkeypatch.setenv("https_proxy", "socks5://127.0.0.1:1080")
    assert proxy_of() == "socks5://127.0.0.1:1080"
    assert proxy_of(proxy="http://127.0.0.1:3128") == "http://127.0.0.1:3128"
    monkeypatch.setenv("no_proxy", "telegram.org,discord.com")
    assert not proxy_of()
