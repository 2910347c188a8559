"""Each scenario fails by assertion, and prints what it counted."""

import secrets
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from harness import Broker, Postgres, Reply, output

PIPELINES = 4


class Load:
    """Pipelines that take each step on the other replica, and retry as the CLI does."""

    def __init__(self, replicas: list[Broker]) -> None:
        self.replicas = replicas
        self.stopping = threading.Event()
        self.built: list[tuple[str, int]] = []
        self.unavailable: list[Reply] = []

    def insist(self, first: int, call: Callable[[Broker], Reply]) -> Reply:
        for turn in range(first, first + 3000):
            reply = call(self.replicas[turn % 2])
            if reply.status == 503:
                assert reply.retry_after, "a 503 without Retry-After"
                self.unavailable.append(reply)
            elif reply.status:
                assert reply.status < 300, reply
                return reply
            time.sleep(0.02)
        raise AssertionError("the replicas did not recover")

    def build(self, consumer: str, number: int) -> None:
        self.insist(number, lambda it: it.publish(consumer, number))
        pact = self.insist(number + 1, lambda it: it.pact(consumer, number)).json()
        link = pact["_links"]["pb:publish-verification-results"]["href"]
        result = {"success": number % 3 > 0, "providerApplicationVersion": "1"}
        self.insist(number, lambda it: it.call("POST", link[link.index("/pacts") :], result))
        self.check(consumer, number)
        self.built.append((consumer, number))

    def check(self, consumer: str, number: int) -> None:
        summary = self.insist(number + 1, lambda it: it.gate(consumer, number)).json()["summary"]
        assert summary["deployable"] is (number % 3 > 0), (consumer, number, summary)

    def pipeline(self, consumer: str) -> None:
        number = 0
        try:
            while not self.stopping.is_set():
                self.build(consumer, number := number + 1)
        finally:
            self.stopping.set()

    def await_progress(self) -> None:
        goal = len(self.built) + 3 * PIPELINES
        while len(self.built) < goal and not self.stopping.wait(0.02):
            pass


def outages(program: Path, postgres: Postgres, rounds: int) -> None:
    database = postgres.create("outages")
    with (
        Broker(program, database) as survivor,
        Broker(program, database) as victim,
        ThreadPoolExecutor(PIPELINES) as pool,
    ):
        survivor.deploy_provider()
        load = Load([survivor, victim])
        pipelines = [pool.submit(load.pipeline, f"web{index}") for index in range(PIPELINES)]
        try:
            for mode in ["fast", "immediate"] * rounds:
                load.await_progress()
                victim.kill()
                load.await_progress()
                postgres.stop(mode)
                during = survivor.gate("web0", 1)
                postgres.start()
                assert during.status == 503, during
                load.await_progress()
                victim.start()
        finally:
            load.stopping.set()
        for pipeline in pipelines:
            pipeline.result()
        for consumer, number in load.built:
            load.check(consumer, number)
    print(f"outages: {2 * rounds}, {len(load.built)} builds, {len(load.unavailable)} times 503")


def full_disks(program: Path, folder: Path, postgres: Postgres) -> None:
    disk = folder / "small"
    disk.mkdir()
    output("mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk)
    try:
        fill(program, disk, str(disk / "full.db"))
        with closing(sqlite3.connect(disk / "full.db")) as file:
            assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert file.execute("PRAGMA foreign_key_check").fetchall() == []
        (disk / "tables").mkdir()
        postgres.sql(f"CREATE TABLESPACE small LOCATION '{disk}/tables'")
        fill(program, disk, postgres.create("filled", "TABLESPACE small"))
        check = ["--install-missing", "--heapallindexed", postgres.url("filled")]
        output(postgres.programs / "pg_amcheck", *check)
        postgres.sql("DROP DATABASE filled WITH (FORCE)")
        postgres.sql("DROP TABLESPACE small")
    finally:
        output("umount", "--lazy", disk)


def fill(program: Path, disk: Path, database: str) -> None:
    with Broker(program, database) as broker:
        broker.deploy_provider()
        ballast = disk / "ballast"
        ballast.write_bytes(
            bytes(int(output("df", "-B1", "--output=avail", disk).split()[1]) - 2**21)
        )
        with ThreadPoolExecutor(PIPELINES) as pool:
            bodies = [secrets.token_hex(50_000) for _ in range(60)]
            replies = list(pool.map(partial(broker.publish, "web"), range(60), bodies))
        statuses = [reply.status for reply in replies]
        assert set(statuses) == {200, 507}, replies
        assert "disk is full" in replies[statuses.index(507)].text
        assert broker.gate("web", statuses.index(200)).status == 200
        ballast.unlink()
        assert broker.publish("web", len(replies), bodies[0]).status == 200
        broker.kill()
        broker.start()
        stored = [broker.pact("web", number).status for number in range(len(replies))]
        assert stored == [200 if status == 200 else 404 for status in statuses], (stored, statuses)
    print(f"full disk: {statuses.count(200)} stored, {statuses.count(507)} refused")


def generated_requests(program: Path, folder: Path, database: str, is_long: bool) -> None:
    with Broker(program, database) as broker:
        broker.deploy_provider()
        broker.publish("web", 1)
        # Known names take requests past the first lookup.
        # A repository would make the broker call out.
        known = {"application": "web", "provider": "api", "version": "1", "environment": "test"}
        settings = "".join(f'"path.{key}" = "{value}"\n' for key, value in known.items())
        (folder / "schemathesis.toml").write_text(f"[parameters]\n{settings}")
        length = "coverage,fuzzing --max-examples=100" if is_long else "fuzzing --max-examples=3"
        options = f"--checks=not_a_server_error --seed=1 --phases={length}".split()
        options += ["--exclude-name-regex=^PUT .*/repository$", "--suppress-health-check=all"]
        command = ["schemathesis", "run", f"{broker.url}/api/openapi.json", *options]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert run.returncode == 0, run.stdout + run.stderr
        print("schemathesis:", run.stdout.split("Test cases:")[1].strip().splitlines()[0])
