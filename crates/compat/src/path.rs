//! Places in a JSON document, spelled `$.items[0].name`.

use serde_json::Value;

pub const ROOT: &str = "$";

pub fn member(path: &str, name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-$".contains(c);
    if !name.is_empty() && name.chars().all(is_plain) {
        format!("{path}.{name}")
    } else {
        format!("{path}[{}]", Value::from(name))
    }
}

pub fn item(path: &str, index: usize) -> String {
    format!("{path}[{index}]")
}

/// The path that a JSON Pointer names. Only the document can tell an index from a name.
pub fn of_pointer(document: &Value, pointer: &str) -> String {
    let (mut path, mut value) = (ROOT.to_owned(), document);
    for segment in pointer.split('/').skip(1) {
        let name = segment.replace("~1", "/").replace("~0", "~");
        (path, value) = match name.parse() {
            Ok(index) if value.is_array() => (item(&path, index), &value[index]),
            _ => (member(&path, &name), &value[name]),
        };
    }
    path
}

/// The path of the first value in the document that is wanted.
pub fn find(document: &Value, is_wanted: impl Fn(&Value) -> bool) -> Option<String> {
    let mut unvisited = vec![(ROOT.to_owned(), document)];
    while let Some((path, value)) = unvisited.pop() {
        match value {
            _ if is_wanted(value) => return Some(path),
            Value::Array(items) => {
                unvisited.extend(items.iter().enumerate().rev().map(|(i, v)| (item(&path, i), v)));
            }
            Value::Object(members) => {
                unvisited.extend(members.iter().rev().map(|(name, v)| (member(&path, name), v)));
            }
            _ => {}
        }
    }
    None
}
