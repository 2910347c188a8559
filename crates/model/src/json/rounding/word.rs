//! One number, as it is written.

use serde_json::Number;

/// A float keeps this many digits of any decimal.
const SAFE_DIGITS: usize = 15;

/// Significant digits, and the power of ten of the place before the first.
pub type Decimal = (String, i64);

pub fn decimal(word: &str) -> Decimal {
    let word = word.trim_start_matches(['+', '-']);
    let (digits, power) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches('0');
    let power = i64::from(power.parse().unwrap_or(i32::MIN));
    let power =
        if digits.is_empty() { 0 } else { power + digits.len() as i64 - fraction.len() as i64 };
    (digits.trim_end_matches('0').to_owned(), power)
}

pub fn float(word: &str) -> Option<f64> {
    word.parse().ok().filter(|float: &f64| float.is_finite())
}

/// So that `-0.0` is `0.0`.
pub fn key(float: f64) -> u64 {
    (float + 0.0).to_bits()
}

pub fn is_integer(word: &str) -> bool {
    !word.contains(['.', 'e', 'E'])
}

/// Whether the word's float is written again with the same value.
pub fn is_shortest(word: &str) -> bool {
    let again = float(word).and_then(Number::from_f64);
    again.is_some_and(|again| decimal(&again.to_string()) == decimal(word))
}

pub fn is_rounded(word: &str) -> bool {
    match float(word) {
        None => false,
        Some(float) if float.is_normal() && word.len() <= SAFE_DIGITS => false,
        Some(_) if is_integer(word) => word.parse::<i64>().is_err() && word.parse::<u64>().is_err(),
        Some(_) => !is_shortest(word),
    }
}
