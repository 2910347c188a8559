use actix_web::{FromRequest, Handler, Route, http::Method, web};
use schemars::{JsonSchema, Schema, SchemaGenerator};

use crate::http::Reply;

pub type Describe = fn(&mut SchemaGenerator) -> Schema;

/// A route, with what the OpenAPI document says of it.
pub struct Endpoint {
    pub method: Method,
    pub path: &'static str,
    pub summary: &'static str,
    pub route: Route,
    pub query: Option<Describe>,
    pub body: Option<Describe>,
    /// Without one, success is 204.
    pub answer: Option<Describe>,
}

impl Endpoint {
    pub fn new<H, A>(method: Method, path: &'static str, summary: &'static str, handler: H) -> Self
    where
        H: Handler<A, Output = Reply>,
        A: FromRequest + 'static,
    {
        let route = web::method(method.clone()).to(handler);
        Self { method, path, summary, route, query: None, body: None, answer: None }
    }

    /// The struct that the handler reads with `Context::parameters`.
    pub fn query<T: JsonSchema>(self) -> Self {
        Self { query: Some(T::json_schema), ..self }
    }

    pub fn body<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn answer<T: JsonSchema>(self) -> Self {
        Self { answer: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }
}
