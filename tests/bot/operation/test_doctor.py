import pytest

one_platform = pytest.mark.only("telegram")


@pytest.mark.usefixtures("either_store")
async def test_all_is_well_before_the_first_run_and_during_it(stopped_bot, server, operator):
    result = await operator("doctor")
    assert not result.error
    assert "signed in as" in result.out
    assert server.token not in result.out
    assert not stopped_bot.config.data_dir.exists()
    await stopped_bot.start()
    result = await operator("doctor")
    assert not result.error
    assert "its key is" in result.out


async def test_every_problem_is_listed(bot, server, operator):
    bot.config.key_path.unlink()
    result = await operator("doctor", **{server.platform: server.settings | {"token": "1:wrong"}})
    assert result.error.endswith(f"{server.platform}, database")
    assert "BOT_TOKEN" in result.out
    assert "rifq new-key" in result.out


@one_platform
async def test_no_token_is_a_problem(operator):
    result = await operator("doctor", telegram={})
    assert result.error
    assert "@BotFather" in result.out


@one_platform
async def test_an_exposed_key_and_a_damaged_file_are_problems(bot, operator):
    await bot.stop()
    bot.config.key_path.chmod(0o644)
    assert "chmod 600" in (await operator("doctor")).out
    (bot.config.data_dir / "rifq.db").write_bytes(b"x" * 999)
    assert "not a database" in (await operator("doctor")).out


@one_platform
async def test_a_wrong_database_url_is_named_without_its_password(operator, postgres):
    absent = postgres.database().replace("rifq@/", "rifq:hunter2@/absent")
    for address, cause in ((absent, "does not exist"), ("mysql://rifq:hunter2@/a", "expected")):
        result = await operator("doctor", database_url=address)
        assert cause in result.out
        assert "hunter2" not in result.out + result.err + result.error


async def test_the_operator_is_told_whether_any_group_may_add_the_bot(
    stopped_bot, group, operator, caplog
):
    caplog.set_level("INFO", "bot")
    for listed, said in (([], "any group that adds the bot"), ([group.id], "allowed_groups only")):
        await stopped_bot.restart(allowed_groups=listed)
        assert said in caplog.text
        assert said in (await operator("doctor")).out
        caplog.clear()
