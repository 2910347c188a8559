"""An OpenAPI document counts the same from both official CLIs and from ours."""

from pathlib import Path

from harness import PROGRAMS, RUBY, RUST, Broker, Cli

PUBLISHERS: dict[str, list[str | Path]] = {
    "rust": [RUST, "pactflow"],
    "ruby": [RUBY.with_name("pactflow")],
    "ours": PROGRAMS["ours"],
}
DOCUMENT = """openapi: 3.0.3
info: {title: Carts, version: "1"}
paths: {/a: {get: {responses: {"200": {description: Found}}}}}
"""
TESTED = (
    "--verification-results tests.txt --verification-results-content-type text/plain "
    "--verifier dredd --verification-exit-code"
)


def test_publish_provider_contract(cli: Cli, broker: Broker, web: str, api: str) -> None:
    def publish(rest: str, succeeds: bool = True) -> str:
        arguments = f"publish-provider-contract {rest} --provider {api} --branch feat/x --tag beta"
        return cli.shell.run(*PUBLISHERS[cli.name], *arguments.split(), succeeds=succeeds)

    (cli.shell.folder / "a.yaml").write_text(DOCUMENT)
    (cli.shell.folder / "b.yaml").write_text(DOCUMENT.replace("/a", "/b"))
    (cli.shell.folder / "tests.txt").write_text("3 tests ran")
    broker.publish(web, "1", "main", api, "/a")
    broker.deploy(web, "1")
    cases = [
        ("a.yaml", f"{TESTED} 0", True),
        ("a.yaml", f"{TESTED} 1", False),
        ("a.yaml", "", None),
        ("b.yaml", f"{TESTED} 0", False),
    ]
    for version, (file, tests, deployable) in enumerate(cases):
        assert "Published the OpenAPI document" in publish(f"{file} -a {version} {tests}")
        question = f"/can-i-deploy?pacticipant={api}&version={version}&environment=production"
        assert broker.send("GET", question)["summary"]["deployable"] is deployable
    stored = broker.get("api", "providers", api, "versions", "0", "openapi")
    assert (stored["document"], stored["tests"]["output"]) == (DOCUMENT, "3 tests ran")
    assert broker.has("pacticipants", api, "branches", "feat/x", "versions", "0")
    assert broker.has("pacticipants", api, "versions", "0", "tags", "beta")
    refusal = "409 Conflict" if cli.name == "rust" else "already published"
    assert refusal in publish("b.yaml -a 0", succeeds=False)
