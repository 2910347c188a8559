use proptest::prelude::*;
use serde_json::json;

use super::*;

/// Answers `this` with a fixed body, and each probe with its own address and phase.
#[derive(Default)]
struct Recorder {
    is_sent: bool,
    probes: Vec<String>,
}

impl World for Recorder {
    fn observe(
        &mut self,
        operation: Operation,
        probe: Option<(Phase, &Address)>,
    ) -> Result<Option<Arc<Value>>, String> {
        let value = match (operation, probe) {
            (_, Some((phase, address))) => {
                let probe = format!("{phase:?} {}", address.text);
                if !self.probes.contains(&probe) {
                    assert_eq!(self.is_sent, phase == Phase::After, "{probe}");
                    self.probes.push(probe);
                }
                json!({"rev": u8::from(phase == Phase::After)})
            }
            (Operation::RequestBody, _) => json!({"ids": [1, 2], "dry": false}),
            _ if !self.is_sent => return Err("there is no response yet".to_owned()),
            (Operation::ResponseCode, _) => json!(201),
            _ => json!({"id": "a/b?c", "up": "..", "big": 9007199254740993u64, "qty": [2, 0]}),
        };
        Ok(Some(Arc::new(value)))
    }

    fn reference(&self, _: &str, _: &str) -> Option<&Value> {
        None
    }
}

fn run(text: &str) -> (Evaluation<bool>, Vec<String>) {
    let (formula, mut world) = (Formula::from(text.to_owned()), Recorder::default());
    formula.rehearse(&mut world);
    world.is_sent = true;
    (formula.holds(Phase::After, &mut world), world.probes)
}

fn fault(text: &str, moment: Moment) -> String {
    Formula::from(text.to_owned()).check(moment, &Known::in_scenario([])).unwrap_err().to_string()
}

#[test]
fn an_error_never_becomes_a_pass() {
    for text in [
        "!(response_body(this).idd == 1)",
        "response_body(this).idd != 1",
        "response_body(this).idd == 1 || true",
        "response_body(this).idd == 1 => true",
        "for x in response_body(this).idd :- true",
        "!has(response_body(GET /a/{response_body(this).idd}).x)",
        "!has(response_body(this).qty[response_body(this).idd])",
        "response_body(GET /a/{response_body(this).up}).rev == 1",
        "!response_body(this).id",
        "!(1 < '2')",
    ] {
        assert!(run(text).0.result.is_err(), "{text}");
    }
}

#[test]
fn long_integers_are_compared_exactly() {
    assert_eq!(run("response_body(this).big > 9007199254740992").0.result, Ok(true));
    assert_eq!(run("response_body(this).big == 9007199254740992.0").0.result, Ok(false));
    assert_eq!(run("[1.0, {\"a\": 2}] == [1, {\"a\": 2.0}]").0.result, Ok(true));
}

#[test]
fn probes_are_encoded_and_sent_only_on_the_branch_that_is_taken() {
    let (_, probes) =
        run("if status:201 then has(response_body(GET /u/{response_body(this).id}).rev)
         else has(response_body(GET /never).rev)");
    assert_eq!(probes, ["After /u/a%2Fb%3Fc"]);
}

#[test]
fn previous_is_read_before_the_request_unless_its_branch_is_ruled_out() {
    let (evaluation, probes) =
        run("(request_body(this).dry => previous(response_body(GET /never).rev) == 0) &&
         (status:201 => for id in request_body(this).ids :-
            response_body(GET /c/{id}).rev > previous(response_body(GET /c/{id}).rev))");
    assert_eq!(evaluation.result, Ok(true));
    assert_eq!(probes, ["Before /c/1", "Before /c/2", "After /c/1", "After /c/2"]);
    assert_eq!(Vec::from_iter(evaluation.guards.iter().map(|it| it.was_true)), [false, true]);
}

#[test]
fn a_failure_keeps_the_operands_of_the_item_that_failed() {
    let (evaluation, _) = run("for n in response_body(this).qty :- n >= request_body(this).ids[0]");
    let shown = evaluation.operands.iter().map(|(text, value)| format!("{text} = {value}"));
    assert_eq!(Vec::from_iter(shown), ["n = 0", "request_body(this).ids[0] = 1"]);
}

#[test]
fn faults_draw_a_caret_and_suggest_the_fix() {
    let faults = [
        "respons_body(this).id == 1",
        "status:200 and true",
        "response_code(this) = 200",
        "if status:200 then true",
        "response_code(DELETE /a) == 200",
        "response_code(GET http://other/a) == 200",
        r#"request_path(this) matches "\d""#,
        "request_path(this) matches '('",
        "for x in response_body(this) :-\n  previous(response_code(GET /a/{x})) == 200",
        "1 == 123456789012345678901234",
        "$scop.tenant == 1",
    ];
    insta::assert_snapshot!(faults.map(|text| fault(text, Moment::AfterResponse)).join("\n"));
    assert!(fault("status:200", Moment::BeforeRequest).contains("no response yet"));
    assert!(fault("route_exists('/')", Moment::Planning).contains("cannot send a probe"));
}

#[test]
fn nesting_is_bounded_but_length_is_not() {
    for opening in ["(", "!", "true => ", "has(", "for x in [] :- "] {
        assert!(fault(&opening.repeat(10_000), Moment::AfterResponse).contains("nested"));
    }
    assert_eq!(run(&["true"; 10_000].join(" && ")).0.result, Ok(true));
}

/// Formulas with their outcomes by the rules of logic, where `None` is an error.
fn logic() -> impl Strategy<Value = (String, Option<bool>)> {
    let leaves = [("status:201", Some(true)), ("1 > 2", Some(false)), ("[1][3] == 1", None)];
    let leaf = prop::sample::select(leaves.to_vec()).prop_map(|(text, it)| (text.to_owned(), it));
    leaf.prop_recursive(4, 30, 3, |inner| {
        (0..5, inner.clone(), inner.clone(), inner).prop_map(|(form, (a, x), (b, y), (c, z))| {
            let branch = |then, otherwise| if x? { then } else { otherwise };
            match form {
                0 => (format!("!({a})"), branch(Some(false), Some(true))),
                1 => (format!("({a}) && ({b})"), branch(y, Some(false))),
                2 => (format!("({a}) || ({b})"), branch(Some(true), y)),
                3 => (format!("({a}) => {b}"), branch(y, Some(true))),
                _ => (format!("if {a} then {b} else {c}"), branch(y, z)),
            }
        })
    })
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn connectives_follow_three_valued_logic((text, expected) in logic()) {
        prop_assert_eq!(run(&text).0.result.ok(), expected);
    }

    #[test]
    fn no_text_panics(
        text in r#"(previous\(|has\(|response_body\(|this|GET /|for é in |:-|status:|[-é1.$'"\\(){}\[\]!= \n]){0,12}"#
    ) {
        let is_valid = Formula::from(text.clone()).check(Moment::AfterResponse, &Known::in_scenario([])).is_ok();
        prop_assert!(run(&text).0.result.is_err() || is_valid);
    }
}
