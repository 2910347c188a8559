use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Pointer;
use crate::{json::MAX_DEPTH, schema::SchemaName};

/// How much one downgrade may add to one event. A few copies could otherwise fill the memory.
const MAX_ADDED_BYTES: usize = 4 << 20;

/// How to turn an event's data into an older version of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Downgrade {
    pub to: SchemaName,
    pub steps: Vec<Step>,
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Example {
    pub before: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

/// A step that finds nothing to work on does nothing, since fields may be optional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Step {
    Move { from: Pointer, path: Pointer },
    Copy { from: Pointer, path: Pointer },
    Remove { path: Pointer },
    Set { path: Pointer, value: Value },
    Default { path: Pointer, value: Value },
    Map { path: Pointer, values: BTreeMap<String, Value> },
    Keep { path: Pointer, keys: BTreeSet<String> },
    Each { path: Pointer, steps: Vec<Step> },
}

impl Downgrade {
    pub(super) fn transform(&self, mut data: Value) -> Result<Value, String> {
        Run { added_bytes: 0 }.steps(&self.steps, &mut data, 0)?;
        Ok(data)
    }
}

struct Run {
    added_bytes: usize,
}

impl Run {
    fn steps(&mut self, steps: &[Step], data: &mut Value, level: usize) -> Result<(), String> {
        for step in steps {
            let Some((path, value)) = self.step(step, data, level)? else { continue };
            if level + path.depth() + depth(&value) > MAX_DEPTH {
                return Err(format!("the steps nest it more than {MAX_DEPTH} levels deep"));
            }
            path.put(data, value)?;
        }
        Ok(())
    }

    /// Does a step, up to the value that it writes.
    fn step<'a>(
        &mut self,
        step: &'a Step,
        data: &mut Value,
        level: usize,
    ) -> Result<Option<(&'a Pointer, Value)>, String> {
        let (path, added) = match step {
            Step::Move { from, path } => return Ok(from.take(data).map(|value| (path, value))),
            Step::Copy { from, path } => (path, from.get(data)),
            Step::Set { path, value } => (path, Some(value)),
            Step::Default { path, value } => {
                (path, path.get(data).is_none_or(Value::is_null).then_some(value))
            }
            Step::Map { path, values } => {
                let key = |old: &Value| old.as_str().map_or_else(|| old.to_string(), str::to_owned);
                (path, path.get(data).and_then(|old| values.get(&key(old))))
            }
            Step::Remove { path } => {
                path.take(data);
                (path, None)
            }
            Step::Keep { path, keys } => {
                if let Some(Value::Object(members)) = path.get_mut(data) {
                    members.retain(|key, _| keys.contains(key));
                }
                (path, None)
            }
            Step::Each { path, steps } => {
                for item in path.get_mut(data).and_then(Value::as_array_mut).into_iter().flatten() {
                    self.steps(steps, item, level + path.depth() + 1)?;
                }
                (path, None)
            }
        };
        self.added_bytes += added.map_or(0, |value| value.to_string().len());
        if self.added_bytes > MAX_ADDED_BYTES {
            return Err(format!("the steps add more than {} MB to it", MAX_ADDED_BYTES >> 20));
        }
        Ok(added.map(|value| (path, value.clone())))
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn run(steps: Value, data: Value) -> Result<Value, String> {
        let downgrade = json!({"to": "a.v1", "steps": steps, "examples": []});
        serde_json::from_value::<Downgrade>(downgrade).unwrap().transform(data)
    }

    #[test]
    fn steps_run_in_order_and_skip_what_is_absent() {
        let steps = json!([
            {"op": "move", "from": "/a~1b", "path": "/x/y"},
            {"op": "move", "from": "/absent", "path": "/never"},
            {"op": "copy", "from": "/x/y", "path": "/copy"},
            {"op": "map", "path": "/copy", "values": {"1": "one"}},
            {"op": "default", "path": "/copy", "value": 0},
            {"op": "default", "path": "/new", "value": 0},
            {"op": "set", "path": "/old", "value": null},
            {"op": "remove", "path": "/items/0"},
            {"op": "each", "path": "/items", "steps": [{"op": "move", "from": "/id", "path": ""}]},
            {"op": "keep", "path": "/x", "keys": ["y"]},
        ]);
        let before = json!({"a/b": 1, "x": {"z": 2}, "old": 3, "items": [{"id": 4}, {"id": 5}]});
        let after = json!({"x": {"y": 1}, "copy": "one", "new": 0, "old": null, "items": [5]});
        assert_eq!(run(steps, before), Ok(after));
    }

    #[test]
    fn growth_is_bounded() {
        let copies =
            (0..60).map(|key| json!({"op": "copy", "from": "", "path": format!("/{key}")}));
        assert!(run(copies.collect(), json!({"a": "x".repeat(9999)})).unwrap_err().contains("MB"));
        let wraps = vec![json!({"op": "move", "from": "", "path": "/a"}); 200];
        assert!(run(wraps.into(), json!({})).unwrap_err().contains("deep"));
    }
}
