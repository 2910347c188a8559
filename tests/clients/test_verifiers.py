"""Verification by Pact libraries, with selectors, pending pacts and work in progress."""

import sys
from pathlib import Path

import pytest
from harness import HERE, Shell, provider

VERIFIERS = {
    "pact-js": ("node", HERE / "built/verify.js"),
    "pact-python": (sys.executable, HERE / "verify.py"),
}


@pytest.mark.parametrize("verifier", VERIFIERS.values(), ids=list(VERIFIERS))
def test_only_a_pact_that_has_passed_before_fails_the_build(
    verifier: tuple[str, Path], shell: Shell, web: str, api: str
) -> None:
    broker = shell.broker
    for version in ["live", "superseded", "head"]:
        broker.publish(web, version, "main", api, f"/{version}")
    broker.publish(web, "wip", "feat/x+y", api, "/wip")
    broker.deploy(web, "live")

    def results(version: str, served: list[str], succeeds: bool) -> dict[str, bool]:
        with provider({route: {} for route in served}) as url:
            shell.run(*verifier, broker.url, api, url, version, succeeds=succeeds)
        assert broker.has("pacticipants", api, "branches", "main", "versions", version)
        question = f"q[][pacticipant]={api}&q[][version]={version}&q[][pacticipant]={web}"
        return {
            row["consumer"]["version"]["number"]: row["verificationResult"]["success"]
            for row in broker.send("GET", f"/matrix?{question}")["matrix"]
            if row["verificationResult"]
        }

    assert results("1", ["/live"], True) == {"live": True, "head": False, "wip": False}
    assert results("2", ["/live", "/head", "/wip"], True) == {
        "live": True,
        "head": True,
        "wip": True,
    }
    assert results("3", ["/live", "/wip"], False) == {"live": True, "head": False, "wip": True}
