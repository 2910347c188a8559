"""The main job: a pact-js test writes a pact, which is published, verified and gated."""

from harness import HERE, RUST, Cli, provider


def verify(cli: Cli, api: str, version: str, order: object, succeeds: bool) -> None:
    with provider({"/orders/7": order}) as url:
        shared = f"--state-change-url {url}/states --publish --provider-version {version}"
        shared += " --provider-branch main"
        if cli.name == "ours":
            cli(f"verify --provider {api} --provider-url {url} {shared}", succeeds)
        else:
            source = f"--broker-url {cli.shell.broker.url} --provider-name {api}"
            target = f"--hostname 127.0.0.1 --port {url.rsplit(':')[-1]}"
            cli.shell.run(RUST, *f"verifier {source} {target} {shared}".split(), succeeds=succeeds)


def test_the_gate_passes_a_good_provider_and_refuses_a_breaking_one(
    cli: Cli, web: str, api: str
) -> None:
    def can_deploy(application: str, version: str, expected: bool) -> None:
        question = f"--pacticipant {application} --version {version} --to-environment production"
        assert web in cli(f"can-i-deploy {question}", succeeds=expected)

    cli.shell.run("node", HERE / "built/consumer.js", web, api, "pacts")
    cli("publish pacts --consumer-app-version 1 --branch main")
    can_deploy(web, "1", False)

    verify(cli, api, "good", {"total": 5, "note": "more is fine"}, succeeds=True)
    can_deploy(web, "1", False)
    cli(f"record-deployment --pacticipant {api} --version good --environment production")
    can_deploy(web, "1", True)
    cli(f"can-i-merge --pacticipant {web} --version 1")
    cli(f"record-deployment --pacticipant {web} --version 1 --environment production")

    verify(cli, api, "breaking", {"total": "5"}, succeeds=False)
    can_deploy(api, "breaking", False)
    can_deploy(api, "good", True)
    assert api in cli(f"can-i-merge --pacticipant {web} --version 1", succeeds=False)
