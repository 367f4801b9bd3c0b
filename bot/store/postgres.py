"""One connection to PostgreSQL."""

from typing import Any

from classifiers.errors import InputError

_EXPECTED = "database_url: expected postgresql://user:password@host/database"
# A machine that freezes or vanishes must not keep its rows locked, nor a query waiting for ever.
_SETTINGS = {"application_name": "rifq", "idle_in_transaction_session_timeout": "30s"}
_CONNECT_SECONDS, _QUERY_SECONDS = 5, 60


async def connect(address: str) -> Any:
    """Connect. A refusal is raised as an OSError and so retried: the server may be starting."""
    import asyncpg  # imported here, so that a bot on SQLite does not load it

    try:
        return await asyncpg.connect(
            address,
            timeout=_CONNECT_SECONDS,
            command_timeout=_QUERY_SECONDS,
            server_settings=_SETTINGS,
        )
    except (ValueError, OverflowError):  # its message may quote the password
        raise InputError(_EXPECTED) from None
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise ConnectionError(str(error)) from None
