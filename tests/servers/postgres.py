"""A throwaway PostgreSQL, from Debian's binaries."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

BINARIES = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=Path()).parent
INSTALLED = (BINARIES / "initdb").exists()
_EMPTY = "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    """For use in `with`. It listens only on a socket in its own folder."""

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="rifq-pg-", dir="/tmp")  # a socket's path is short
        self._user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--no-sync", "-A", "trust", "-U", "rifq", "-E", "UTF8", "--no-locale")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-c listen_addresses= -c fsync=off -k {self._folder}"
        self._run("pg_ctl", "start", "-o", options, "-l", f"{self._folder}/log")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "fast")

    def database(self):
        """Empty the database, and return its address."""
        self._run("psql", "-q", "-c", _EMPTY, "postgres")
        return f"postgresql://rifq@/postgres?host={self._folder}"

    def _run(self, program, *arguments):
        subprocess.run(
            [BINARIES / program, *arguments],
            env={"PGDATA": f"{self._folder}/data", "PGHOST": self._folder, "PGUSER": "rifq"},
            user=self._user,
            cwd=self._folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
