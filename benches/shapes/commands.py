"""The CLI, as whole processes."""

import json
import os
import shutil
from itertools import count
from pathlib import Path

from harness import Broker, Json, Timings, median, pact, place, serving, verify_selected

ROOT = Path(__file__).resolve().parents[2]


def write(broker: Broker, name: str, document: Json | list[Json]) -> str:
    (broker.folder / name).write_text(json.dumps(document))
    return name


def official(broker: Broker, scale: int) -> Timings:
    """Beside the official Rust CLI, which OFFICIAL_CLI names: a pact of 10 interactions."""
    file, numbers = write(broker, "pact.json", pact("web", "api", 0, 10 * scale)), count()
    programs = {"ours": ["contract-cli"]}
    if path := os.environ.get("OFFICIAL_CLI"):
        programs["official"] = [os.path.abspath(path), "broker"]

    def publishing(program: list[str]) -> float:
        flags = ["--branch", "main", "--consumer-app-version"]
        return median(lambda: broker.run(*program, "publish", file, *flags, str(next(numbers))))

    def asking(program: list[str]) -> float:
        flags = ["--pacticipant", "web", "--version", "0", "--to-environment", "production"]
        return median(lambda: broker.run(*program, "can-i-deploy", *flags))

    yield from ((f"publish, {name}", publishing(program)) for name, program in programs.items())
    broker.fill(verify_selected(broker, "api", "1"))
    broker.call(*place("api", "1"))
    yield from ((f"can-i-deploy, {name}", asking(program)) for name, program in programs.items())


def registry(broker: Broker, scale: int) -> Timings:
    """The sample registry: 10,000 events, and a schema of 100 properties."""
    for folder in ("schemas", "profiles"):
        shutil.copytree(ROOT / folder, broker.folder / folder)
    broker.run("contract-cli", "publish")
    event = {"eventType": "action", "contract": "action.add.v1", "data": {"text": "Add milk"}}
    history = {"events": [event] * 10_000 * scale}
    client = "surface=smart-cart-agent&platform=ios&version=5.0"
    yield "history filter", broker.time("POST", f"/api/history/filter?{client}", history)
    retirement = "/api/registry/entries/action.add.v1/retirement"
    yield "can-i-retire", broker.time("GET", retirement)

    def schema(name: str, last: str) -> str:
        fields = {f"field{n}": {"type": "string", "maxLength": n + 1} for n in range(100 * scale)}
        return write(
            broker, name, {"type": "object", "properties": {**fields, "last": {"type": last}}}
        )

    files = schema("old.json", "integer"), schema("new.json", "number")
    yield (
        "schema diff",
        median(lambda: broker.run("contract-cli", "schema", "diff", *files, code=1)),
    )


def verifying(broker: Broker, scale: int) -> Timings:
    """100 fixtures, and 20 scenarios of five steps, against `mock`."""

    def exchange(number: int) -> Json:
        schema = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}
        response = {"status": 200, "schema": schema, "example": {"id": number}}
        return {"request": {"path": f"/items/{number}"}, "response": response}

    parties = {"consumer": "web", "provider": "api"}
    cases = [{"description": f"item {n}", **exchange(n)} for n in range(100 * scale)]
    steps = [{"name": f"step{n}", **exchange(n)} for n in range(5)]
    scenarios = [{"name": f"story {n}", "steps": steps} for n in range(20 * scale)]
    fixtures = write(broker, "fixtures.json", {**parties, "interactions": cases})
    stories = write(broker, "scenarios.json", {**parties, "scenarios": scenarios})
    mock = broker.programs / "contract-cli", "mock", fixtures, "--port", "0"
    with serving(*mock, folder=broker.folder) as port:
        flags = ["--provider", "api", "--provider-url", f"http://127.0.0.1:{port}"]

        def verify(file: str) -> float:
            return median(lambda: broker.run("contract-cli", "verify", *flags, file))

        yield "fixtures", verify(fixtures)
        yield "scenarios", verify(stories)
        served = Broker(broker.programs, broker.folder, port)
        yield "one answer of the mock", served.time("GET", f"/items/{100 * scale - 1}")
