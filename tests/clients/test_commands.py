"""Each broker command has the same effect from both official CLIs and from ours."""

import json
import re
from typing import Any
from uuid import UUID, uuid4

import pytest
from harness import PROGRAMS, Broker, Cli, Shell, pact, provider

VERSION = "1.0.0+build.7"
not_in_ruby = pytest.mark.parametrize("cli", ["rust", "ours"], indirect=True)


def names(resources: list[dict[str, Any]]) -> set[str]:
    return {resource["name"] for resource in resources}


def test_ours_has_every_official_command(shell: Shell) -> None:
    rust, ruby, ours = (shell.run(*program, "help") for program in PROGRAMS.values())
    official = set(
        re.findall(r"^  ([a-z-]+)  ", rust, re.M) + re.findall(r"^  \S+ (\S+)", ruby, re.M)
    )
    # These start the Ruby broker, or describe the program itself.
    official -= {"docker", "ruby", "version", "tree"}
    assert len(official) > 25
    assert official - set(re.findall(r"^  ([a-z-]+)\b", ours, re.M)) == set()


def test_generate_uuid(cli: Cli) -> None:
    assert UUID(cli("generate-uuid").strip()) != UUID(cli("generate-uuid").strip())


def test_publish(cli: Cli, broker: Broker, web: str, api: str) -> None:
    for shard in "ab":
        (cli.shell.folder / f"{shard}.json").write_text(json.dumps(pact(web, api, f"/{shard}")))
    build = f"--consumer-app-version {VERSION} --branch feat/x --build-url https://ci.example/7"
    assert "Its content is new" in cli(f"publish a.json {build} --tag beta")
    assert "already published" in cli(f"publish b.json {build}", succeeds=False)
    cli(f"publish b.json {build} --merge")
    stored = broker.get("pacts", "provider", api, "consumer", web, "branch", "feat/x", "latest")
    assert [it["description"] for it in stored["interactions"]] == ["/a", "/b"]
    version = broker.get("pacticipants", web, "latest-version", "beta")
    assert (version["number"], version["buildUrl"]) == (VERSION, "https://ci.example/7")
    assert re.search(f"{web}.*{re.escape(VERSION)}.*{api}", cli("list-latest-pact-versions"))


def test_environments(cli: Cli, broker: Broker, web: str) -> None:
    contact = "--contact-name Ops --contact-email-address ops@example.com"
    cli(f"create-environment --name {web} --display-name First --production {contact}")
    [created] = broker.send("GET", f"/environments?name={web}")["_embedded"]["environments"]
    assert created["production"]
    assert created["contacts"] == [{"name": "Ops", "details": {"emailAddress": "ops@example.com"}}]
    uuid = created["uuid"]
    assert uuid in cli("list-environments")
    cli(f"update-environment --uuid {uuid} --name {web} --display-name Second --production")
    assert broker.get("environments", uuid)["displayName"] == "Second"
    assert "Second" in cli(f"describe-environment --uuid {uuid}")
    cli(f"delete-environment --uuid {uuid}")
    assert not broker.has("environments", uuid)


def test_pacticipants(cli: Cli, broker: Broker, web: str) -> None:
    cli(f"create-or-update-pacticipant --name {web} --main-branch trunk --display-name Shop")
    cli(f"create-or-update-pacticipant --name {web} --repository-url https://git.example/web")
    stored = broker.get("pacticipants", web)
    assert (stored["mainBranch"], stored["repositoryUrl"]) == ("trunk", "https://git.example/web")
    assert "trunk" in cli(f"describe-pacticipant --name {web}")
    assert web in cli("list-pacticipants")


def test_versions_tags_and_branches(cli: Cli, broker: Broker, web: str) -> None:
    version = f"--pacticipant {web} --version {VERSION}"
    cli(f"create-or-update-version {version} --branch topic --tag one")
    cli(f"create-version-tag {version} --tag two")
    cli(f"create-version-tag --pacticipant {web} --version 2 --tag three --auto-create-version")
    stored = broker.get("pacticipants", web, "versions", VERSION)["_embedded"]
    assert (names(stored["branchVersions"]), names(stored["tags"])) == ({"topic"}, {"one", "two"})
    for which, number in [
        (f"--version {VERSION}", VERSION),
        ("--latest two", VERSION),
        ("--latest", "2"),
    ]:
        described = cli(f"describe-version --pacticipant {web} --output json {which}")
        assert json.loads(described)["number"] == number
    cli(f"delete-branch --pacticipant {web} --branch topic")
    assert not broker.has("pacticipants", web, "branches", "topic")
    assert broker.has("pacticipants", web, "versions", VERSION)


def test_deployments_and_releases(cli: Cli, broker: Broker, web: str) -> None:
    def live(relation: str, key: str) -> list[str | None]:
        links = broker.get("pacticipants", web, "versions", VERSION)["_links"][relation]
        return [link["application_instance"] for link in links if link[key]]

    broker.publish(web, VERSION, "main", f"{web}-api", "/a")
    place = f"--pacticipant {web} --environment test"
    for instance in ["blue", "green"]:
        cli(f"record-deployment {place} --version {VERSION} --application-instance {instance}")
    cli(f"record-undeployment {place} --application-instance blue")
    assert live("pb:deployed-environments", "currently_deployed") == ["green"]
    cli(f"record-release {place} --version {VERSION}")
    assert live("pb:released-environments", "currently_supported") == [None]
    cli(f"record-support-ended {place} --version {VERSION}")
    assert live("pb:released-environments", "currently_supported") == []


@not_in_ruby
def test_deleting_a_tag(cli: Cli, broker: Broker, web: str) -> None:
    broker.send("PUT", f"/pacticipants/{web}/versions/1", {"tags": ["one", "two"]})
    cli(f"delete-version-tag --pacticipant {web} --version 1 --tag one")
    assert names(broker.get("pacticipants", web, "versions", "1")["_embedded"]["tags"]) == {"two"}


@not_in_ruby
def test_pacts_states_and_live_versions(cli: Cli, broker: Broker, web: str, api: str) -> None:
    for version, branch in [("live", "main"), ("head", "main"), ("idea", "topic")]:
        broker.publish(web, version, branch, api, f"/{version}")
    broker.deploy(web, "live")
    assert "live" in cli(f"describe-version --pacticipant {web} --environment production")
    for which, route in [
        ("", "/head"),
        ("--branch topic", "/idea"),
        ("--environment production", "/live"),
    ]:
        states = json.loads(cli(f"provider-states list --provider {api} --json {which}"))
        assert names(states["providerStates"]) == {f"{route} exists"}
    for folder, which, routes in [
        ("a", "--latest", {"/head"}),
        ("b", "--branch topic", {"/idea"}),
        ("c", f"--consumer {web} --branch topic", {"/idea"}),
    ]:
        cli(f"get-pacts --provider {api} {which} --download --download-dir {folder}")
        pacts = [json.loads(file.read_text()) for file in (cli.shell.folder / folder).iterdir()]
        assert {it["interactions"][0]["description"] for it in pacts} == routes


def test_webhooks(cli: Cli, broker: Broker, web: str, api: str) -> None:
    broker.publish(web, "1", "main", api, "/a")
    uuid, filters = str(uuid4()), f"--consumer {web} --provider {api} --request POST"
    with provider({}) as url:
        cli(f"create-webhook {url}/first {filters} --contract-content-changed")
        for route in ("second", "third"):
            flags = f"{filters} --contract-published --uuid {uuid}"
            cli(f"create-or-update-webhook {url}/{route} {flags}")
        cli(f"test-webhook --uuid {uuid}")
    saved = broker.get("webhooks", uuid)
    assert (saved["request"]["url"], saved["provider"]["name"]) == (f"{url}/third", api)
    listed = broker.get("webhooks", "provider", api, "consumer", web)
    assert len(listed["_links"]["pb:webhooks"]) == 2
