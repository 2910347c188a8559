"""The CLI, as whole processes."""

import json
import os
import shutil
import subprocess
from itertools import count
from pathlib import Path

import resources
from harness import Broker, Json, Timings, median, pact, place, serving, verify_selected

ROOT = Path(__file__).resolve().parents[2]


def write(broker: Broker, name: str, document: Json | list[Json]) -> str:
    (broker.folder / name).write_text(json.dumps(document))
    return name


def timed(broker: Broker, *arguments: str, code: int = 0) -> float:
    return median(lambda: broker.run("contract-cli", *arguments, code=code))


def starting(command: list[str], folder: Path) -> float:
    """Until a server prints its URL."""

    def start() -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=nowhere) as process:
            is_ready = process.stdout and process.stdout.readline()
            process.kill()
        if not is_ready:
            raise RuntimeError(f"{command} did not start")

    return median(start)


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
    """The sample registry: 10,000 events."""
    for folder in ("schemas", "profiles"):
        shutil.copytree(ROOT / folder, broker.folder / folder)
    broker.run("contract-cli", "publish")
    event = {"eventType": "action", "contract": "action.add.v1", "data": {"text": "Add milk"}}
    history = {"events": [event] * 10_000 * scale}
    client = "surface=smart-cart-agent&platform=ios&version=5.0"
    yield "history filter", broker.time("POST", f"/api/history/filter?{client}", history)
    retirement = "/api/registry/entries/action.add.v1/retirement"
    yield "can-i-retire", broker.time("GET", retirement)


def schemas(broker: Broker, scale: int) -> Timings:
    """`schema diff` of 100 properties, definitions or alternatives, with the last one changed."""
    numbers = range(100 * scale)

    def flat(last: Json) -> Json:
        fields = {f"field{n}": {"type": "string", "maxLength": n + 1} for n in numbers}
        return {"type": "object", "properties": {**fields, "last": last}}

    def referring(last: Json) -> Json:
        parts = {f"part{n}": tagged(n, {"type": "string"}) for n in numbers}
        fields = {name: {"$ref": f"#/$defs/{name}"} for name in parts}
        return {"type": "object", "properties": {**fields, "last": last}, "$defs": parts}

    def union(last: Json) -> Json:
        return {"oneOf": [*(tagged(n, {"type": "string"}) for n in numbers), tagged(-1, last)]}

    def tagged(number: int, value: Json) -> Json:
        properties = {"kind": {"const": f"kind{number}"}, "value": value}
        return {"type": "object", "required": ["kind"], "properties": properties}

    for name, make in {"properties": flat, "definitions": referring, "alternatives": union}.items():
        old, new = (write(broker, f"{it}.json", make({"type": it})) for it in ("integer", "number"))
        yield name, timed(broker, "schema", "diff", old, new, code=1)


def verifying(broker: Broker, scale: int) -> Timings:
    """`mock`, and `verify` against it: 100 cases, 20 scenarios of five steps, one of 50."""

    def exchange(number: int) -> Json:
        schema = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}
        response = {"status": 200, "schema": schema, "example": {"id": number}}
        return {"request": {"path": f"/items/{number}"}, "response": response}

    def steps(length: int) -> list[Json]:
        own = {"capture": {"id": "response_body(this).id"}, "expect": "status:200"}
        return [{"name": f"step{n}", **exchange(n), **own} for n in range(length)]

    def fixtures(name: str, key: str, cases: list[Json]) -> str:
        return write(broker, f"{name}.json", {"consumer": "web", "provider": "api", key: cases})

    def verify(file: str, port: int) -> float:
        url = f"http://127.0.0.1:{port}"
        return timed(broker, "verify", "--provider", "api", "--provider-url", url, file)

    numbers = range(100 * scale)
    cases = [{"description": f"item {n}", **exchange(n)} for n in numbers]
    asks = [{**it, "request": {"path": "/items", "query": {"n": n}}} for n, it in enumerate(cases)]
    stories = [{"name": f"story {n}", "steps": steps(5)} for n in range(20 * scale)]
    story = [{"name": "long", "steps": steps(50 * scale)}]
    pacts = write(broker, "pact.json", pact("web", "api", 0, len(numbers)))
    for name, file, last in (
        ("pacts", pacts, f"/items/{numbers[-1]}"),
        ("fixtures", fixtures("cases", "interactions", cases), f"/items/{numbers[-1]}"),
        ("one path", fixtures("asks", "interactions", asks), f"/items?n={numbers[-1]}"),
        ("scenarios", fixtures("stories", "scenarios", stories), "/items/4"),
        ("a long scenario", fixtures("story", "scenarios", story), f"/items/{50 * scale - 1}"),
    ):
        mock = [str(broker.programs / "contract-cli"), "mock", file]
        yield f"{name}: the mock's start", starting(mock, broker.folder)
        with serving(*mock, folder=broker.folder) as port:
            served = Broker(broker.programs, broker.folder, port)
            yield f"{name}: one answer", served.time("GET", last)
            yield f"{name}: verify", verify(file, port)


def openapi(broker: Broker, scale: int) -> Timings:
    """A document of 200 operations: a pact of 250 interactions, and 10 generated sequences."""
    size = 50 * scale
    file = write(broker, "openapi.json", resources.document(size))
    flags = ["--provider", "api", "--openapi", file]
    contract = write(broker, "pact.json", resources.reading(size))
    yield "verify --openapi", timed(broker, "verify", *flags, contract)
    with resources.provider() as url:
        explore = ["explore", *flags, "--provider-url", url, "--sequences"]
        yield "explore, up to its first call", timed(broker, *explore, "0", code=1)
        yield "explore", timed(broker, *explore, str(10 * scale))
