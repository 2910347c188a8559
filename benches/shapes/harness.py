"""Starting programs, filling a broker, and timing."""

import asyncio
import base64
import http.client
import json
import os
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Call = tuple[str, str, Json | None]
Timings = Iterator[tuple[str, float]]


class Broker:
    def __init__(self, programs: Path, folder: Path, port: int, database: str = "") -> None:
        self.programs, self.folder, self.port, self.database = programs, folder, port, database
        self.url = f"http://127.0.0.1:{port}"

    def call(self, method: str, path: str, body: Json | bytes | None = None) -> bytes:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)
        payload = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request(method, path, payload, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        connection.close()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} gave {response.status}: {answer[:300]!r}")
        return answer

    def time(self, method: str, path: str, body: Json | None = None) -> float:
        payload = json.dumps(body).encode() if body is not None else None
        return median(lambda: self.call(method, path, payload), before=self.forget)

    def forget(self) -> None:
        """After a write, a broker has no remembered answer to give."""
        if self.database:
            self.call("PUT", "/pacticipants/bystander/labels/idle")

    def start_replica(self) -> None:
        command = self.programs / "contract-broker", "--port", "0", "--database", self.database
        with serving(*command, folder=self.folder) as port:
            Broker(self.programs, self.folder, port).call("GET", "/diagnostic/status/dependencies")

    def fill(self, calls: Iterable[Call]) -> None:
        """Makes the calls over many connections, in about their order."""
        waiting = iter(calls)

        async def send() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            for method, path, body in waiting:
                payload = json.dumps(body).encode() if body else b""
                head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n"
                writer.write(f"{head}Content-Length: {len(payload)}\r\n\r\n".encode() + payload)
                answer = await reader.readuntil(b"\r\n\r\n")
                length = answer.partition(b"content-length: ")[2].partition(b"\r")[0]
                text = await reader.readexactly(int(length or 0))
                if not answer.startswith(b"HTTP/1.1 2"):
                    raise RuntimeError(f"{method} {path}: {text[:300]!r}")
            writer.close()

        async def send_all() -> None:
            await asyncio.gather(*(send() for _ in range(48)))

        asyncio.run(send_all())

    def run(self, program: str | Path, *arguments: str | Path, code: int = 0) -> None:
        variables = {**os.environ, "PACT_BROKER_BASE_URL": self.url, "PACT_DO_NOT_TRACK": "true"}
        command = [self.programs / program, *arguments]
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True)
        if done.returncode != code:
            raise RuntimeError(f"{command} exited with {done.returncode}: {done.stderr[-500:]!r}")

    def slowest_gate_during(self, path: str, work: Callable[[], object]) -> float:
        slowest, worker = 0.0, threading.Thread(target=work)
        worker.start()
        while worker.is_alive():
            slowest = max(slowest, once(lambda: self.call("GET", f"{path}&at={time.time_ns()}")))
            time.sleep(0.002)
        return slowest


@contextmanager
def empty_database(folder: Path, postgres: str | None) -> Iterator[str]:
    if postgres is None:
        yield str(folder / "broker.db")
        return
    name, psql = f"shapes_{time.time_ns()}", ["psql", "--quiet", postgres, "--command"]
    subprocess.run([*psql, f"CREATE DATABASE {name}"], check=True)
    try:
        yield f"{postgres.rpartition('/')[0]}/{name}"
    finally:
        subprocess.run([*psql, f"DROP DATABASE {name} WITH (FORCE)"], check=True)


@contextmanager
def serving(*command: str | Path, folder: Path) -> Iterator[int]:
    """Gives the port that the program says it listens on."""
    log = folder / f"log-{time.monotonic_ns()}"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        while "http://127.0.0.1:" not in (printed := log.read_text()):
            if process.poll() is not None:
                raise RuntimeError(printed)
            time.sleep(0.001)
        yield int(printed.split("http://127.0.0.1:")[1].split()[0].strip("/.,"))
    finally:
        process.kill()
        process.wait()


def once(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def median(work: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    """In milliseconds: of nine runs, or of as many as fit in half a second."""
    runs: list[float] = []
    while len(runs) < 9 and sum(runs) < 500:
        before()
        runs.append(once(work))
    return statistics.median(runs)


def pact(consumer: str, provider: str, revision: int = 0, interactions: int = 5) -> Json:
    def interaction(number: int) -> Json:
        body = {"id": number, "name": f"item {number}", "tags": ["new"], f"field{revision}": True}
        return {
            "description": f"reads item {number}",
            "request": {"method": "GET", "path": f"/items/{number}"},
            "response": {"status": 200, "body": body},
        }

    return {
        "consumer": {"name": consumer},
        "provider": {"name": provider},
        "interactions": [interaction(number) for number in range(interactions)],
        "metadata": {"pactSpecification": {"version": "3.0.0"}},
    }


def publish(version: str, pacts: list[Json], branch: str = "main") -> Call:
    def upload(pact: Json) -> Json:
        content = base64.b64encode(json.dumps(pact).encode()).decode()
        return {"providerName": pact["provider"]["name"], "content": content}

    body = {
        "pacticipantName": pacts[0]["consumer"]["name"],
        "pacticipantVersionNumber": version,
        "branch": branch,
        "contracts": [upload(pact) for pact in pacts],
    }
    return "POST", "/contracts/publish", body


def place(application: str, version: str, how: str = "deployed") -> Call:
    path = f"/pacticipants/{application}/versions/{version}"
    return "POST", f"{path}/{how}-versions/environment/production", None


def verify_selected(broker: Broker, provider: str, version: str) -> list[Call]:
    selection = json.loads(broker.call("POST", f"/pacts/provider/{provider}/for-verification", {}))
    links = (item["_links"]["self"]["href"] for item in selection["_embedded"]["pacts"])
    result = {"success": True, "providerApplicationVersion": version}
    return [
        ("POST", f"{link.removeprefix(broker.url)}/verification-results", result) for link in links
    ]


def gate(application: str, version: str) -> str:
    return f"/can-i-deploy?pacticipant={application}&version={version}&environment=production"
