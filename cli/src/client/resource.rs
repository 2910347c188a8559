//! Reading the Pact protocol's resources, by JSON Pointer.

use serde_json::Value;

/// A resource's field as text, which is empty if the field is missing.
pub fn field(resource: &Value, pointer: &str) -> String {
    match resource.pointer(pointer) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    }
}

pub fn items<'a>(resource: &'a Value, pointer: &str) -> &'a [Value] {
    resource.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
