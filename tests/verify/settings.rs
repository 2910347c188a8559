use super::*;

fn project() -> Project {
    let (project, mut interaction) = (Project::new(), expects_ok("GET /a"));
    interaction["request"]["headers"] = json!({"Authorization": "stale"});
    project.write("pact.json", pact("3.0.0", json!([interaction])));
    project
}

#[test]
fn flags_override_the_target_which_overrides_the_file() {
    let provider = Provider::agreeable();
    let project = project().with_variable("URL", &provider.url);
    project.write(
        "contract.toml",
        "\u{feff}provider = 'shop'\r
provider_url = '${URL}'\r
base-path = '/file'\r
header = ['Authorization: fresh']\r
targets.staging.base_path = '/target'\r
targets.unused.provider_url = '${UNSET}'\r
",
    );
    for flags in ["", "--target staging", "--target staging --base-path /flag -H other=1"] {
        project.run(&format!("verify {flags} pact.json")).exits(0);
    }
    assert_eq!(provider.lines(), ["GET /file/a", "GET /target/a", "GET /flag/a"]);
    assert!(provider.asked().iter().all(|it| it.header("authorization") == "fresh"));
}

#[test]
fn a_faulty_setting_is_named_with_its_place() {
    let (project, provider) = (project(), Provider::agreeable());
    for (settings, said) in [
        ("prodution = true", "contract.toml: prodution: unknown key; did you mean `production`?"),
        ("[targets.a]\nproduction = 'yes'", "targets.a.production: must be a boolean"),
        ("\nprovider = shop", "contract.toml: line 2: this is not valid TOML"),
        ("base_path = '${UNSET}'", "base_path: the variable UNSET is not set"),
        (
            "variants = [{name = 'a', when = 'status:200'}]",
            "variants[0].when: there is no response",
        ),
        ("ca_cert = 'pact.json'", "pact.json: holds no certificate"),
    ] {
        project
            .write("contract.toml", settings)
            .run(&provider.verify("pact.json"))
            .exits(2)
            .says(said);
    }
}
