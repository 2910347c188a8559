"""The broker, a provider and the command-line clients, as the tests drive them."""

import json
import os
import shlex
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

HERE = Path(__file__).parent
BIN_DIR = Path(os.environ["BIN_DIR"])
MODULES = HERE / "node_modules"
RUST = next(MODULES.glob("@pact-foundation/pact-cli-*/standalone/pact"))
RUBY = next(MODULES.glob("pact-cli-ruby/node_modules/*/*/standalone/*/pact/bin/pact-broker"))
PROGRAMS: dict[str, list[str | Path]] = {
    "rust": [RUST, "broker"],
    "ruby": [RUBY],
    "ours": [BIN_DIR / "contract-cli"],
}


def path(*segments: str) -> str:
    return "".join("/" + quote(segment, safe="") for segment in segments)


def pact(consumer: str, provider: str, route: str) -> dict[str, Any]:
    interaction = {
        "description": route,
        "providerStates": [{"name": f"{route} exists"}],
        "request": {"method": "GET", "path": route},
        "response": {"status": 200},
    }
    return {
        "consumer": {"name": consumer},
        "provider": {"name": provider},
        "interactions": [interaction],
        "metadata": {"pactSpecification": {"version": "3.0.0"}},
    }


@dataclass
class Broker:
    url: str

    def call(self, method: str, target: str, body: bytes | None = None) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json"}
        request = Request(self.url + target, body, headers, method=method)
        try:
            with build_opener(ProxyHandler({})).open(request) as response:
                return response.status, response.read()
        except HTTPError as refusal:
            return refusal.code, refusal.read()

    def send(self, method: str, target: str, body: object = None) -> Any:
        status, answer = self.call(method, target, json.dumps(body).encode() if body else None)
        assert status < 300, answer
        return json.loads(answer)

    def get(self, *segments: str) -> Any:
        return self.send("GET", path(*segments))

    def has(self, *segments: str) -> bool:
        status, answer = self.call("GET", path(*segments))
        assert status in (200, 404), answer
        return status == 200

    def publish(self, consumer: str, version: str, branch: str, provider: str, route: str) -> None:
        self.send("PUT", path("pacticipants", consumer, "branches", branch, "versions", version))
        target = path("pacts", "provider", provider, "consumer", consumer, "version", version)
        self.send("PUT", target, pact(consumer, provider, route))

    def deploy(self, application: str, version: str) -> None:
        target = path("pacticipants", application, "versions", version)
        self.send("PUT", target)
        self.send("POST", target + "/deployed-versions/environment/production")


@dataclass
class Shell:
    """A pipeline's folder, with no settings from outside."""

    broker: Broker
    folder: Path

    def run(self, *command: str | Path, succeeds: bool = True) -> str:
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "PACT_DO_NOT_TRACK": "true",
            "PACT_BROKER_BASE_URL": self.broker.url,
        }
        ended = subprocess.run(
            command, cwd=self.folder, env=variables, capture_output=True, text=True, timeout=60
        )
        assert (ended.returncode == 0) == succeeds, f"{command}\n{ended.stdout}\n{ended.stderr}"
        return ended.stdout if succeeds else ended.stdout + ended.stderr


@dataclass
class Cli:
    name: str
    shell: Shell

    def __call__(self, arguments: str, succeeds: bool = True) -> str:
        return self.shell.run(*PROGRAMS[self.name], *shlex.split(arguments), succeeds=succeeds)


@contextmanager
def provider(bodies: dict[str, object]) -> Iterator[str]:
    """Serves JSON at these paths, and gives its URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(200 if self.path in bodies else 404, bodies.get(self.path))

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.answer(200, {})

        def answer(self, status: int, body: object) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
