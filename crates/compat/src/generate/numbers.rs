use rand::Rng;
use serde_json::{Number, Value};

use super::{Draw, Style};
use crate::shape::Shape;

impl Draw {
    /// Numbers worth trying, the plainest first.
    pub(super) fn numbers(&mut self, shape: &Shape, style: Style) -> Vec<Value> {
        let bounds =
            |keywords: [&'static str; 2]| keywords.into_iter().flat_map(|k| shape.keyword(k));
        let (lower, upper) = (["minimum", "exclusiveMinimum"], ["maximum", "exclusiveMaximum"]);
        let low = bounds(lower).filter_map(Value::as_f64).reduce(f64::max);
        let high = bounds(upper).filter_map(Value::as_f64).reduce(f64::min);
        let mut candidates = vec![1.into(), 0.into()];
        // Beyond 2^53 a float cannot tell a bound from its neighbours.
        for bound in bounds(lower).chain(bounds(upper)).filter_map(|b| b.as_number()?.as_i128()) {
            let near = [bound, bound + 1, bound - 1].into_iter().filter_map(Number::from_i128);
            candidates.extend(near.map(Value::from));
        }
        let mut anchors = Vec::from_iter(low.into_iter().chain(high).chain([0.0]));
        if style == Style::Varied {
            let from = low.unwrap_or(high.unwrap_or(900.0) - 1000.0);
            let share = self.random.random::<f64>();
            anchors.push(from * (1.0 - share) + high.unwrap_or(from + 1000.0) * share);
        }
        let divisors = Vec::from_iter(shape.keyword("multipleOf").filter_map(Value::as_f64));
        let steps = divisors.iter().copied().chain([divisors.iter().product(), 0.5, 0.001]);
        for step in steps {
            for anchor in &anchors {
                let near =
                    [0.0, 1.0, -1.0, 2.0, -2.0, 3.0].map(|n| ((anchor / step).round() + n) * step);
                candidates.extend(near.map(number));
            }
        }
        let middle = low.zip(high).map(|(low, high)| low.midpoint(high));
        let edges = anchors.iter().flat_map(|anchor| [*anchor, anchor * 2.0, anchor / 2.0]);
        candidates.extend(middle.into_iter().chain(edges).map(number));
        candidates.retain(Value::is_number);
        candidates
    }
}

/// Whole numbers are written without a fraction, and `0.1 * 3` as `0.3`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 9e18 {
        (value as i64).into()
    } else {
        format!("{value:.14e}").parse().unwrap_or(value).into()
    }
}
