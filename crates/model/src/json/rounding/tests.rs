use proptest::prelude::*;

use super::*;

fn places(text: &str, matters: fn(Role) -> bool) -> Vec<String> {
    let refused = Rounded::in_text(text).refuse(&text.parse().unwrap(), matters);
    refused.err().into_iter().flatten().map(|fault| fault.place).collect()
}

fn is_kept(number: &str) -> bool {
    places(&format!("[{number}]"), |_| true).is_empty()
}

#[test]
fn a_number_is_kept_only_if_nothing_is_lost() {
    let kept = "18446744073709551615 -9223372036854775808 1e308 1.7976931348623157E+308 5e-324 \
        0.30000000000000004 1.50000000000000000000 0.00000000000000000000 -0 0e9999999999";
    kept.split(' ').for_each(|number| assert!(is_kept(number), "{number}"));
    let lost = "18446744073709551616 100000000000000000000 -9223372036854775809 1e-400 4e-324 \
        9007199254740993.0 9007199254740993e0 0.10000000000000000001 1e-9999999999";
    lost.split(' ').for_each(|number| assert!(!is_kept(number), "{number}"));
}

#[test]
fn digits_in_a_string_are_no_number() {
    assert!(is_kept(r#""pay 0.10000000000000000001 now", 0.1"#));
}

#[test]
fn a_role_follows_from_the_keys() {
    let text = r#"{"default": N, "enum": [{"a": N}], "items": {"maximum": N, "multipleOf": N}}"#;
    let text = text.replace('N', "18446744073709551617");
    assert_eq!(places(&text, |role| role == Role::Data), ["default"]);
    assert_eq!(places(&text, |role| role == Role::Listed), ["enum[0].a"]);
    assert_eq!(places(&text, |role| role == Role::Bound), ["items.maximum"]);
    assert_eq!(places(&text, |role| role == Role::Divisor), ["items.multipleOf"]);
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    /// The CLI sends the broker what it has read, and the broker checks that again.
    #[test]
    fn what_a_value_writes_is_kept(float in any::<f64>(), power in -1074..1024) {
        for float in [float, 2f64.powi(power)] {
            let written = Value::from(float).to_string();
            prop_assert!(is_kept(&written), "{written}");
        }
    }

    #[test]
    fn neighbours_that_are_kept_stay_apart(start in "[1-9][0-9]{12,20}", power in -320..280) {
        let [a, b] = [1, 2].map(|last| format!("{start}{last}e{power}"));
        prop_assert!(!(is_kept(&a) && is_kept(&b)) || float(&a) != float(&b));
    }
}
