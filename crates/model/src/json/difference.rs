use std::collections::BTreeMap;

use super::{Json, write::unpadded};

/// The paths, such as `.response.body.items[0]`, at which two documents differ.
pub fn differing_paths(a: &Json, b: &Json) -> Vec<String> {
    let mut paths = Vec::new();
    compare([Some(a), Some(b)], "", &mut paths);
    paths
}

fn compare(sides: [Option<&Json>; 2], path: &str, paths: &mut Vec<String>) {
    match sides {
        [a, b] if a == b => {}
        [Some(Json::Literal(a)), Some(Json::Literal(b))] if unpadded(a) == unpadded(b) => {}
        [Some(Json::Array(a)), Some(Json::Array(b))] => {
            for index in 0..a.len().max(b.len()) {
                compare([a.get(index), b.get(index)], &format!("{path}[{index}]"), paths);
            }
        }
        [Some(Json::Object(a)), Some(Json::Object(b))] => {
            let mut members = BTreeMap::<&str, [Option<&Json>; 2]>::new();
            for (side, object) in [a, b].into_iter().enumerate() {
                for (key, value) in object {
                    members.entry(key).or_default()[side] = Some(value);
                }
            }
            for (key, sides) in members {
                compare(sides, &format!("{path}.{key}"), paths);
            }
        }
        _ => paths.push(path.to_owned()),
    }
}
