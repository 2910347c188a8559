"""A throwaway PostgreSQL, and brokers."""

import base64
import json
import subprocess
import urllib.error
import urllib.request
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.programs = Path(output("pg_config", "--bindir"))
        self.data = folder / "postgres"
        self.run("initdb", "--no-sync", "--username=postgres", "--auth=trust", "--encoding=UTF8")

    def run(self, program: str, *arguments: str) -> None:
        # PostgreSQL refuses to run as root, which we are inside the namespace.
        as_nobody = ["unshare", "--map-user=65534", "--map-group=65534"]
        output(*as_nobody, self.programs / program, f"--pgdata={self.data}", *arguments)

    def start(self) -> None:
        options = "-c listen_addresses=127.0.0.1 -c port=5432 -c unix_socket_directories="
        self.run("pg_ctl", "start", f"--log={self.data}/log", "-o", options)

    def stop(self, mode: str) -> None:
        self.run("pg_ctl", "stop", f"--mode={mode}")

    def url(self, database: str) -> str:
        return f"postgres://postgres@127.0.0.1:5432/{database}"

    def sql(self, statement: str) -> None:
        output(self.programs / "psql", "--quiet", self.url("postgres"), "--command", statement)

    def create(self, database: str, options: str = "") -> str:
        self.sql(f"CREATE DATABASE {database} {options}")
        return self.url(database)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop("immediate")


@dataclass
class Reply:
    """The status is 0 if there was no answer."""

    status: int
    text: str = ""
    retry_after: str | None = None

    def json(self) -> Any:
        return json.loads(self.text)


class Broker:
    def __init__(self, program: Path, database: str) -> None:
        self.command: list[str | Path] = [program, "--port=0", f"--database={database}"]
        self.start()

    def start(self) -> None:
        settings = {"CONTRACT_BROKER_SECRET_KEY": "a-key-that-is-only-for-the-fault-suite"}
        self.process = subprocess.Popen(
            self.command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1]

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def call(self, method: str, path: str, body: object = None) -> Reply:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                return Reply(response.status, response.read().decode())
        except urllib.error.HTTPError as error:
            return Reply(error.code, error.read().decode(), error.headers["Retry-After"])
        except (OSError, HTTPException):
            return Reply(0)

    def publish(self, consumer: str, number: int, body: str = "") -> Reply:
        """Publishes a pact with `api`."""
        request, response = {"method": "GET", "path": f"/{number}"}, {"status": 200, "body": body}
        pact = {
            "consumer": {"name": consumer},
            "provider": {"name": "api"},
            "interactions": [{"description": "one", "request": request, "response": response}],
        }
        content = base64.b64encode(json.dumps(pact).encode()).decode()
        publication = {
            "pacticipantName": consumer,
            "pacticipantVersionNumber": str(number),
            "branch": "main",
            "contracts": [{"providerName": "api", "content": content}],
        }
        return self.call("POST", "/contracts/publish", publication)

    def pact(self, consumer: str, number: int) -> Reply:
        return self.call("GET", f"/pacts/provider/api/consumer/{consumer}/version/{number}")

    def deploy_provider(self) -> None:
        """Puts `api 1` into `test`."""
        version = "/pacticipants/api/versions/1"
        for method, path in ("PUT", ""), ("POST", "/deployed-versions/environment/test"):
            assert self.call(method, version + path, {}).status in (200, 201)

    def gate(self, consumer: str, number: int) -> Reply:
        query = f"pacticipant={consumer}&version={number}&environment=test"
        return self.call("GET", f"/can-i-deploy?{query}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
