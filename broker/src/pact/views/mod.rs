pub mod applications;
pub mod environments;
pub mod index;
pub mod matrix;
pub mod pact_lists;
pub mod pacts;
pub mod placements;
pub mod publishing;
pub mod refs;
pub mod results;
pub mod selection;
pub mod versions;

use serde_json::{Value, json};

use crate::http::{Link, Links};

/// An application as other resources embed it.
fn application_stub(links: &Links, name: &str) -> Value {
    json!({"name": name, "_links": {"self": links.application(name)}})
}

fn version_stub(links: &Links, application: &str, number: &str) -> Value {
    json!({"number": number, "_links": {"self": links.version(application, number).named(number)}})
}

/// Clients expect a field without a value to be left out.
fn without_nulls(mut resource: Value) -> Value {
    if let Value::Object(fields) = &mut resource {
        fields.retain(|_, value| !value.is_null());
    }
    resource
}

/// The `_links` of a resource that has only its own.
#[derive(serde::Serialize)]
struct SelfLink {
    #[serde(rename = "self")]
    own: Link,
}

impl From<Link> for SelfLink {
    fn from(own: Link) -> Self {
        Self { own }
    }
}
