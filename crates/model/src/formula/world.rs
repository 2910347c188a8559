//! What a formula can ask, and what it answers.

use std::sync::Arc;

use serde_json::Value;

use super::Address;

/// The exchange that a formula is about, and the provider that it may probe.
pub trait World {
    /// Reads a part of this exchange, or of a probe. `None` is a part that is absent, such as the
    /// body of a 204. The same probe in the same phase has the same answer.
    fn observe(
        &mut self,
        operation: Operation,
        probe: Option<(Phase, &Address)>,
    ) -> Result<Option<Arc<Value>>, String>;

    /// The value of `$group.key`.
    fn reference(&self, group: &str, key: &str) -> Option<&Value>;
}

/// Which side of the request a probe is sent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    RequestMethod,
    RequestPath,
    RequestParams,
    RequestQuery,
    RequestHeaders,
    RequestMediaType,
    RequestBody,
    ResponseCode,
    ResponseHeaders,
    ResponseMediaType,
    ResponseBody,
    ResponsePayload,
    ResponseTime,
    Representation,
    Cookies,
    RedirectQuery,
    RedirectFragment,
}

impl Operation {
    pub const NAMES: [(&str, Self); 17] = [
        ("request_method", Self::RequestMethod),
        ("request_path", Self::RequestPath),
        ("request_params", Self::RequestParams),
        ("request_query", Self::RequestQuery),
        ("request_headers", Self::RequestHeaders),
        ("request_media_type", Self::RequestMediaType),
        ("request_body", Self::RequestBody),
        ("response_code", Self::ResponseCode),
        ("response_headers", Self::ResponseHeaders),
        ("response_media_type", Self::ResponseMediaType),
        ("response_body", Self::ResponseBody),
        ("response_payload", Self::ResponsePayload),
        ("response_time", Self::ResponseTime),
        ("representation", Self::Representation),
        ("cookies", Self::Cookies),
        ("redirect_query", Self::RedirectQuery),
        ("redirect_fragment", Self::RedirectFragment),
    ];
}

pub struct Evaluation<T> {
    /// The outcome, or why there is none.
    pub result: Result<T, String>,
    /// The operands that decided it, as written and as found.
    pub operands: Vec<(String, Arc<Value>)>,
    pub guards: Vec<Guard>,
}

/// The condition of an `if` or the left side of a `=>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub text: String,
    pub was_true: bool,
}
