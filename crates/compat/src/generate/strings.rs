use rand::{Rng, seq::IndexedRandom};
use serde_json::Value;

use super::{Draw, Style};
use crate::shape::Shape;

/// The longest string that is made.
const MAX_LENGTH: usize = 1 << 21;
/// Strings that few patterns accept all of.
const ODD: [&str; 12] = ["", "a", "A", "0", " ", "-", "_", "a b", "a.b/c", "é", "!", "a\nb"];

impl Draw {
    /// Strings worth trying, the plainest first.
    pub(super) fn strings(&mut self, shape: &Shape, style: Style) -> Vec<Value> {
        let (least, most) = shape.counts("minLength", "maxLength");
        if least > MAX_LENGTH.min(most) {
            return Vec::new();
        }
        self.steps += least / 100;
        let serial = if style == Style::Varied { self.random.random_range(1..=250) } else { 1 };
        let mut texts = Vec::new();
        for format in shape.keyword("format").filter_map(Value::as_str) {
            let plain = formatted(format, serial, "");
            let missing = least.saturating_sub(plain.as_ref().map_or(0, String::len));
            texts.extend(formatted(format, serial, &"a".repeat(missing)));
        }
        let patterns = Vec::from_iter(shape.keyword("pattern").filter_map(Value::as_str));
        for pattern in &patterns {
            let stretches = [1, 0, 3, least, least.saturating_sub(1), least / 2];
            texts.extend(
                stretches.into_iter().filter_map(|stretch| self.matching(pattern, stretch)),
            );
        }
        if patterns.len() > 1 {
            let each = Vec::from_iter(patterns.iter().filter_map(|p| self.matching(p, 1)));
            texts.extend([each.concat(), each.into_iter().rev().collect()]);
        }
        if style == Style::Varied {
            let odd = ODD.choose(&mut self.random).unwrap_or(&"");
            let around = texts.first().map(|text| [format!("{text}{odd}"), format!("{odd}{text}")]);
            texts.extend(around.into_iter().flatten());
            texts.extend(self.matching("[a-z]{1,12}", 12));
            texts.extend((most < 1000).then(|| "a".repeat(most)));
            texts.extend(ODD.choose_multiple(&mut self.random, 3).map(|odd| (*odd).to_owned()));
        } else {
            texts.push("text".chars().take(most).collect());
            texts.extend(ODD.map(str::to_owned));
        }
        let padded = |text: String| {
            let missing = least.saturating_sub(text.chars().count());
            let filler = text.chars().last().unwrap_or('a').to_string().repeat(missing);
            let before = (missing > 0).then(|| format!("{filler}{text}"));
            [text + &filler].into_iter().chain(before)
        };
        texts.into_iter().flat_map(padded).map(Value::from).collect()
    }
}

/// A string of a format, lengthened by the padding where the format has room for it.
fn formatted(format: &str, serial: u32, padding: &str) -> Option<String> {
    let date = format!("2024-{:02}-{:02}", serial % 12 + 1, serial % 28 + 1);
    let fraction = padding.replace('a', "0");
    let fraction = if fraction.is_empty() { fraction } else { format!(".{fraction}") };
    let time = format!("{:02}:30:00{fraction}Z", serial % 24);
    let labels = padding.as_bytes().chunks(40).map(|label| "a".repeat(label.len()) + ".");
    Some(match format {
        "date" => date,
        "time" => time,
        "date-time" => format!("{date}T{time}"),
        "duration" => format!("P{serial}D"),
        "email" | "idn-email" => format!("user{serial}@{}example.com", String::from_iter(labels)),
        "hostname" | "idn-hostname" => format!("{}host{serial}.example", String::from_iter(labels)),
        "ipv4" => format!("192.0.2.{serial}"),
        "ipv6" => format!("2001:db8::{serial}"),
        "uri" | "iri" | "url" | "uri-reference" | "iri-reference" | "uri-template" => {
            format!("https://example.com/{serial}{padding}")
        }
        "uuid" => format!("00000000-0000-4000-8000-{serial:012}"),
        "json-pointer" => format!("/{serial}{padding}"),
        "relative-json-pointer" => format!("0/{serial}{padding}"),
        "byte" => "dGV4dA==".to_owned(),
        _ => return None,
    })
}
