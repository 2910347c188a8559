import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

import pytest
from harness import BIN_DIR, PROGRAMS, Broker, Cli, Shell


@pytest.fixture(scope="session")
def broker(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Broker]:
    database = os.environ.get("DATABASE_URL") or tmp_path_factory.mktemp("broker") / "broker.db"
    command = [str(BIN_DIR / "contract-broker"), "--port=0", f"--database={database}"]
    command.append("--webhook-allow-host=127.0.0.1")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Broker(process.stdout.readline().split()[-1])
        finally:
            process.kill()


@pytest.fixture
def shell(broker: Broker, tmp_path: Path) -> Shell:
    return Shell(broker, tmp_path)


@pytest.fixture(params=PROGRAMS)
def cli(request: pytest.FixtureRequest, shell: Shell) -> Cli:
    return Cli(request.param, shell)


@pytest.fixture
def web() -> str:
    """A consumer that no other test names."""
    return f"web-{uuid4().hex[:8]}"


@pytest.fixture
def api() -> str:
    """A provider that no other test names."""
    return f"api-{uuid4().hex[:8]}"
