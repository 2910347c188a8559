//! Users' bytes as text, and users' words in messages.

use std::{borrow::Cow, error::Error, iter};

use crate::Fault;

/// Reads UTF-8, or the encoding that a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            Err(Fault::new(format!("line {line}"), "this is not UTF-8 text; save it as UTF-8"))
        }
    }
}

/// The known word that a mistyped one most likely stands for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|word| (strsim::jaro_winkler(&typed, &word.to_lowercase()), word))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// `; did you mean `word`?` to end a message with, or nothing.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    closest(typed, known).map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

/// The innermost of an error's causes, which alone says what went wrong.
pub fn root_cause(error: &dyn Error) -> String {
    let causes = iter::successors(error.source(), |error| (*error).source());
    causes.last().map_or_else(|| error.to_string(), ToString::to_string)
}

/// Text as one word of a POSIX shell command.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=@%+,".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''")).into()
    }
}

/// `1 result`, `2 results`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_is_not_part_of_the_text() {
        assert_eq!(decode(b"\xEF\xBB\xBF{}").unwrap(), "{}");
        assert_eq!(decode(b"\xFF\xFE{\0}\0").unwrap(), "{}");
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert_eq!(decode(b"{\n\"caf\xE9\"").unwrap_err().place, "line 2");
    }

    #[test]
    fn only_a_near_word_is_suggested() {
        assert_eq!(closest("Respnse", ["request", "response"]), Some("response"));
        assert_eq!(closest("colour", ["request", "response"]), None);
    }
}
