use std::{borrow::Cow, time::Duration};

use actix_web::{
    FromRequest, HttpMessage, HttpRequest, dev::Payload, http::header, rt::time::timeout, web,
};
use contract_model::{
    Fault,
    json::{Rounded, syntax_fault},
    text,
};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Fields;
use crate::error::{Error, Result};

/// Room for a 64 MB contract in Base64.
const LARGEST_MB: usize = 96;
const SLOWEST: Duration = Duration::from_secs(300);
/// Work on more bytes than this would keep a worker's other connections waiting.
const LARGE: usize = 128 * 1024;

/// A JSON body, or none.
pub struct Body(web::Bytes);

impl FromRequest for Body {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let media_type = request.content_type().to_ascii_lowercase();
        let length = request.get_header::<header::ContentLength>().map(usize::from);
        let payload = web::Payload::from_request(request, payload);
        Box::pin(async move {
            let unreadable = |error| Error::Malformed(format!("The body cannot be read: {error}"));
            if length > Some(LARGEST_MB << 20) {
                return Err(Error::TooLarge(LARGEST_MB));
            }
            let reading = payload.await.map_err(unreadable)?.to_bytes_limited(LARGEST_MB << 20);
            let bytes =
                timeout(SLOWEST, reading).await.map_err(|_| Error::TooSlow(SLOWEST.as_secs()))?;
            let bytes = bytes.map_err(|_| Error::TooLarge(LARGEST_MB))?.map_err(unreadable)?;
            let is_json = bytes.is_empty() || media_type.is_empty() || media_type.ends_with("json");
            if is_json { Ok(Self(bytes)) } else { Err(Error::NotJson) }
        })
    }
}

impl Body {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn text(&self) -> Result<Cow<'_, str>> {
        text::decode(&self.0).map_err(malformed)
    }

    /// For our own API, whose bodies have types. They hold schemas, so no number may be rounded.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let text = self.text()?;
        let mut reader = serde_json::Deserializer::from_str(&text);
        let read =
            serde_path_to_error::deserialize(&mut reader).map_err(|error| match error.inner() {
                inner if inner.is_data() => Error::from_serde(error),
                inner => malformed(syntax_fault(inner)),
            })?;
        reader.end().map_err(|error| malformed(syntax_fault(&error)))?;
        let rounded = Rounded::in_text(&text);
        if !rounded.is_empty() {
            let document = text.parse().map_err(|error| malformed(syntax_fault(&error)))?;
            rounded.refuse(&document, |_| true)?;
        }
        Ok(read)
    }

    pub fn fields(&self) -> Result<Fields> {
        let text = self.text()?;
        if text.trim().is_empty() {
            return Ok(Fields::new(Map::new()));
        }
        match serde_json::from_str(&text).map_err(|error| malformed(syntax_fault(&error)))? {
            Value::Object(members) => Ok(Fields::new(members)),
            _ => Err(Error::Malformed("The body must be a JSON object.".to_owned())),
        }
    }
}

fn malformed(fault: Fault) -> Error {
    Error::Malformed(fault.in_file("The body").to_string())
}

pub async fn off_thread_if_large<T: Send + 'static>(
    body: Body,
    read: impl FnOnce(Body) -> Result<T> + Send + 'static,
) -> Result<T> {
    if body.0.len() <= LARGE {
        return read(body);
    }
    web::block(|| read(body)).await.map_err(|error| Error::Internal(error.to_string()))?
}
