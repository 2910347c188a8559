//! Times the loading of a fixture set with 33,000 different formulas, and with ten times as many.

use std::{process::ExitCode, time::Instant};

use contract_model::fixture::FixtureSet;
use serde_json::json;

/// As in the programs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TARGET_MILLISECONDS: u128 = 100;

fn set(formulas: usize) -> String {
    let formula = |n: usize| match n % 3 {
        0 => format!(
            "if status:201 then response_code(GET /u{n}/{{response_body(this).id}}) == 200 else true"
        ),
        1 => format!(
            "for x in response_payload(this).lines :- x.qty > 0 && x.sku matches \"^[A-Z]{n}\""
        ),
        _ => format!(
            "response_body(GET /carts/{n}).rev > previous(response_body(GET /carts/{n}).rev)"
        ),
    };
    let interactions = (0..formulas).step_by(10).map(|first| {
        json!({
            "description": first.to_string(),
            "request": {"method": "POST", "path": "/users"},
            "response": {"status": 201},
            "ensures": Vec::from_iter((first..first + 10).map(formula)),
        })
    });
    json!({"consumer": "c", "provider": "p", "interactions": Vec::from_iter(interactions)})
        .to_string()
}

fn main() -> ExitCode {
    let [usual, _] = [33_000, 330_000].map(|formulas| {
        let text = set(formulas);
        let mut times = [(); 5].map(|()| {
            let start = Instant::now();
            let _set = FixtureSet::parse(&text).expect("the set is valid");
            start.elapsed().as_millis()
        });
        times.sort();
        println!("{formulas} formulas load in {} ms", times[2]);
        times[2]
    });
    ExitCode::from(u8::from(usual >= TARGET_MILLISECONDS))
}
