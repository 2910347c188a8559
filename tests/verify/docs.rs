//! The samples, and the examples in the docs.

use std::{env, fs, net::TcpListener, thread};

use example_provider::Version;

use super::*;
use crate::support::manual::{read, samples};

/// The arguments that verify a new example provider.
fn verify_example(version: Version) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || example_provider::serve(listener, version));
    format!(
        "verify --provider smart-cart-agent --provider-url {url} \
         --state-change-url {url}/provider-states --registry {}",
        Project::repository().display()
    )
}

#[test]
fn the_sample_passes_and_catches_the_breaking_provider() {
    let project = Project::new();
    project.write("set.yaml", read("examples/fixtures/smart-cart-web.yaml"));
    project.run(&format!("{} set.yaml", verify_example(Version::Good))).exits(0);
    project
        .run(&format!("{} set.yaml", verify_example(Version::Breaking)))
        .exits(1)
        .says("body $.price");
}

#[test]
fn the_guides_fixture_sets_pass_with_their_settings() {
    let project = Project::new().with_variable("TOKEN", "abcd").with_variable("ACME_TOKEN", "efgh");
    project.write("contract.toml", &samples("docs/verifying.md", "toml")[0]);
    let pages = ["docs/fixtures.md", "docs/scenarios.md"].into_iter();
    for (index, block) in pages.flat_map(|page| samples(page, "yaml")).enumerate() {
        let folder = if block.contains("\npack: ") { "packs" } else { "fixtures" };
        project.write(&format!("{folder}/{index}.yaml"), block);
    }
    project.run(&format!("{} fixtures", verify_example(Version::Good))).exits(0);
}

/// Each line of a `formula` block ends in what it comes to for the exchange on that page.
#[test]
fn the_language_reference_tells_the_truth() {
    let page = "docs/formulas.md";
    let [request, body]: [Value; 2] = [0, 1].map(|it| samples(page, "json")[it].parse().unwrap());
    let examples = samples(page, "formula").concat();
    let examples = Vec::from_iter(examples.lines().map(|line| line.rsplit_once(" # ").unwrap()));
    let interactions = examples.iter().map(|(formula, _)| {
        json!({"description": formula, "request": request, "response": {"status": 201}, "ensures": formula})
    });
    let project = Project::new();
    project.write("set.json", json!({"consumer": "web", "provider": "shop", "interactions": Vec::from_iter(interactions)}));
    let rev = std::sync::Mutex::new(0);
    let provider = Provider::start(move |it| match it.line.split('?').next().unwrap() {
        "POST /carts/7/orders" => {
            *rev.lock().unwrap() += 1;
            let answer = Answer::json(body.clone())
                .with("x-request-id", "41")
                .with("set-cookie", "theme=dark");
            answer.with("location", "/orders/12?new=1#tab=lines").created()
        }
        "GET /carts/7" => Answer::json(json!({"rev": *rev.lock().unwrap()})),
        "GET /orders/12" => Answer::json(body.clone()),
        _ => Answer::status(404),
    });
    let report = project.run(&provider.verify("-o json set.json")).exits(1).json();
    for (index, (formula, expected)) in examples.iter().enumerate() {
        let case = &report["contracts"][0]["cases"][index];
        let found = match case["mismatches"][0]["description"].as_str() {
            None => "true",
            Some(text) if text.contains("\nis false") => "false",
            Some(_) => "error",
        };
        assert_eq!(found, *expected, "{formula}: {case}");
    }
    for (name, _) in contract_model::formula::Operation::NAMES {
        assert!(examples.iter().any(|(formula, _)| formula.contains(name)), "no example of {name}");
    }
}

#[test]
fn the_schema_for_editors_is_fresh_and_accepts_the_samples() {
    let (file, schema) = ("docs/fixture-set.schema.json", contract_model::fixture::json_schema());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(Project::repository().join(file), format!("{schema:#}\n")).unwrap();
    }
    assert!(read(file).parse::<Value>().unwrap() == schema, "run this test with UPDATE_DOCS=1");
    let validator = contract_compat::Validator::new(&schema, &Default::default()).unwrap();
    let sets = [read("examples/fixtures/smart-cart-web.yaml")].into_iter();
    let sets =
        sets.chain(samples("docs/fixtures.md", "yaml")).chain(samples("docs/scenarios.md", "yaml"));
    for sample in sets.filter(|sample| !sample.contains("\npack: ")) {
        let mut document = contract_model::fixture::parse_document(&sample).unwrap();
        assert_eq!(validator.violations(&document), []);
        document["interaction"] = json!([]);
        assert!(!validator.is_valid(&document));
    }
}
