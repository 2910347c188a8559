"""The broker, on histories of unusual shapes."""

import json
from collections.abc import Callable
from functools import partial
from itertools import count

from harness import Broker, Timings, gate, median, once, pact, place, publish, verify_selected

SELECTION = {"providerVersionBranch": "main", "includeWipPactsSince": "2020-01-01"}
CLEAN_UP = "--keep-days", "0", "--limit", "10000"


def wide(broker: Broker, scale: int) -> Timings:
    """500 applications and 2,000 integrations."""
    names = [f"app{number}" for number in range(500 * scale)]
    broker.fill(
        publish("1", [pact(name, names[(index + step) % len(names)]) for step in (1, 7, 31, 101)])
        for index, name in enumerate(names)
    )
    broker.fill(place(name, "1") for name in names)
    broker.fill([call for name in names for call in verify_selected(broker, name, "1")])
    yield "can-i-deploy", broker.time("GET", gate("app3", "1"))
    yield "selection", broker.time("POST", "/pacts/provider/app3/for-verification", SELECTION)
    versions = [{"application": name, "version": "1"} for name in names[:20]]
    question = {"versions": versions, "environment": "production"}
    yield "plan of 20", broker.time("POST", "/api/plan", question)
    lists = ["/pacticipants", "/integrations", "/pacts/latest"]
    lists.append("/environments/production/deployed-versions/currently-deployed")
    for path in lists:
        yield f"all of {path.rsplit('/', 1)[1]}", broker.time("GET", path)
    for path in ["/pacticipants?page=2", "/integrations?page=2", "/api/decisions", "/api/audit"]:
        yield path, broker.time("GET", path)
    for page in ["", "/applications", "/environments", "/network", "/application?name=app3"]:
        yield f"/ui{page}", broker.time("GET", f"/ui{page}")
    listing = broker.slowest_gate_during(gate("app3", "1"), lambda: broker.call("GET", lists[0]))
    yield "slowest gate during a list", listing


def fleet(broker: Broker, scale: int) -> Timings:
    """One provider with 200 live consumer versions."""
    versions = range(200 * scale)
    broker.fill(publish(str(number), [pact("ios", "api", number // 10)]) for number in versions)
    broker.fill(place("ios", str(number), "released") for number in versions)
    broker.fill(verify_selected(broker, "api", "1"))
    broker.call(*place("api", "1"))
    yield "can-i-deploy, provider", broker.time("GET", gate("api", "1"))
    yield "can-i-deploy, consumer", broker.time("GET", gate("ios", "1"))
    yield "selection", broker.time("POST", "/pacts/provider/api/for-verification", SELECTION)
    yield "usage", broker.time("GET", "/api/providers/api/usage")


def deep(broker: Broker, scale: int) -> Timings:
    """82,000 versions on one branch, and 2,000 stale branches."""
    web, versions = "/pacticipants/web", 82_000 * scale
    broker.fill(publish(f"old{n}", [pact("web", "api")], f"stale{n}") for n in range(2000 * scale))
    broker.fill(("PUT", f"{web}/branches/main/versions/{n}", None) for n in range(versions))
    broker.call(*publish("head", [pact("web", "api")]))
    broker.call("PUT", "/pacticipants/api/branches/main/versions/1")
    broker.fill(verify_selected(broker, "api", "1"))
    broker.fill([place("api", "1"), place("web", "head")])
    asked, numbers = gate("web", "head"), count()
    yield "can-i-deploy", broker.time("GET", asked)
    yield "selection", broker.time("POST", "/pacts/provider/api/for-verification", SELECTION)
    yield (
        "publish",
        median(lambda: broker.call(*publish(f"new{next(numbers)}", [pact("web", "api")]))),
    )
    yield "latest pact", broker.time("GET", "/pacts/provider/api/consumer/web/branch/main/latest")
    for path in ["versions?page=1", "branches"]:
        yield path, broker.time("GET", f"{web}/{path}")
    stale = (f"{web}/branches/stale{number}" for number in count())
    yield "deleting a branch", median(lambda: broker.call("DELETE", next(stale)))
    yield "changing an application", broker.time("PATCH", "/pacticipants/api", {"displayName": "A"})
    yield "start-up", median(broker.start_replica)
    for page in ["", "/application?name=web", "/matrix?consumer=web&provider=api"]:
        yield f"/ui{page}", broker.time("GET", f"/ui{page}")

    def command(*arguments: str, database: str = broker.database) -> None:
        broker.run("contract-broker", *arguments, "--database", database)

    jobs = {
        "backup": lambda: command("backup", "backup.db"),
        "export": lambda: command("export", "export.jsonl"),
        "import": lambda: command("import", "export.jsonl", database="copy.db"),
        "clean-up of 10,000": lambda: command("clean-up", "--apply", *CLEAN_UP),
    }
    if broker.database.startswith("postgres"):
        del jobs["backup"]
    stalls: list[float] = []

    def watch(job: Callable[[], None]) -> None:
        stalls.append(broker.slowest_gate_during(asked, job))

    for name, job in jobs.items():
        yield name, once(partial(watch, job))
    yield "slowest gate during those", max(stalls)


def heavy(broker: Broker, scale: int) -> Timings:
    """20 contracts in one request, and a pact of 1.6 MB."""
    numbers = count()

    def timed(path: str, bodies: list[bytes], method: str = "POST") -> float:
        return min(
            once(partial(broker.call, method, path.format(next(numbers)), it)) for it in bodies
        )

    def many(revision: int) -> bytes:
        pacts = [pact("web", f"api{n}", revision, 10) for n in range(20 * scale)]
        return json.dumps(publish(f"v{revision}", pacts)[2]).encode()

    yield "20 contracts", timed("/contracts/publish", [many(revision) for revision in range(3)])
    large = [
        json.dumps(pact("big", "api", revision, 8200 * scale)).encode() for revision in range(3)
    ]
    path = "/pacts/provider/api/consumer/big/version/{}"
    yield "large pact", timed(path, large, "PUT")
    yield "large pact, parsed by Python", median(lambda: json.loads(large[0]))
    yield "large pact, fetched", broker.time("GET", "/pacts/provider/api/consumer/big/latest")
