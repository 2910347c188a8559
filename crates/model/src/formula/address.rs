use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::fixture::scalar_text;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Where a probe or a request goes, put together from text and values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pub text: String,
    /// It starts with a value, such as a `Location`. A link is resolved as a browser would; any
    /// other address is a path under the provider's URL.
    pub is_link: bool,
}

impl Address {
    pub fn push_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Adds a value so that it stays within its path segment or query parameter.
    pub fn push_value(&mut self, value: &Value) -> Result<(), String> {
        let text = scalar_text(value).ok_or_else(|| format!("{value} cannot be part of a URL"))?;
        if !self.text.contains('?') && matches!(&*text, "" | "." | "..") {
            return Err(format!(
                "{value} cannot be part of a path: it would name another resource"
            ));
        }
        if self.text.is_empty() {
            *self = Self { text: text.into_owned(), is_link: true };
        } else {
            self.text.extend(utf8_percent_encode(&text, RESERVED));
        }
        Ok(())
    }
}
