use std::borrow::Cow;

use itertools::Itertools;

use super::Json;

type Member<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Clone, Copy, PartialEq)]
enum Form {
    AsWritten,
    Canonical,
}

impl Json<'_> {
    /// The document without white space.
    pub fn compact(&self) -> String {
        self.text(Form::AsWritten)
    }

    /// One spelling for all documents that mean the same: sorted keys, no padded decimals.
    pub fn canonical(&self) -> String {
        self.text(Form::Canonical)
    }

    fn text(&self, form: Form) -> String {
        let mut out = Vec::with_capacity(1024);
        self.write(&mut out, form);
        String::from_utf8(out).expect("only text was written")
    }

    fn write(&self, out: &mut Vec<u8>, form: Form) {
        match self {
            Self::Literal(text) if form == Form::Canonical => out.extend(unpadded(text).as_bytes()),
            Self::Literal(text) => out.extend(text.as_bytes()),
            Self::String(text) => write_string(out, text),
            Self::Array(items) => write_list(out, b"[]", items, |out, item| item.write(out, form)),
            Self::Object(members) if form == Form::AsWritten || members.is_sorted_by_key(key) => {
                write_list(out, b"{}", members, |out, member| write_member(out, member, form));
            }
            Self::Object(members) => {
                let sorted = members.iter().sorted_by_key(|member| key(member));
                write_list(out, b"{}", sorted.as_slice(), |out, member| {
                    write_member(out, member, form)
                });
            }
        }
    }
}

/// `1.50` is `1.5`. `1.0` stays apart from `1`, as Pact's matchers tell decimals from integers.
pub(super) fn unpadded(literal: &str) -> &str {
    match literal.find('.') {
        Some(point) if !literal.contains(['e', 'E']) => {
            &literal[..literal.trim_end_matches('0').len().max(point + 2)]
        }
        _ => literal,
    }
}

fn key<'a>(member: &'a Member) -> &'a str {
    &member.0
}

fn write_member(out: &mut Vec<u8>, (key, value): &Member, form: Form) {
    write_string(out, key);
    out.push(b':');
    value.write(out, form);
}

fn write_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a vector takes every write");
}

fn write_list<T>(
    out: &mut Vec<u8>,
    brackets: &[u8; 2],
    items: &[T],
    write: impl Fn(&mut Vec<u8>, &T),
) {
    out.push(brackets[0]);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(brackets[1]);
}
