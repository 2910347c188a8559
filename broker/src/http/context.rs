use std::{
    convert::Infallible,
    future::{Ready, ready},
    sync::Arc,
};

use actix_web::{
    FromRequest, HttpMessage, HttpRequest, HttpResponse,
    dev::Payload,
    http::{
        Method, StatusCode,
        header::{self, HeaderValue},
    },
    web,
};
use contract_model::access::Caller;
use contract_store::{Store, access::Errand};
use serde::{Serialize, de::DeserializeOwned};
use url::{Url, form_urlencoded};

use super::{Fields, Link, Links, Memory, Observer, Paging, origin, query};
use crate::{
    access::Access,
    app::registry::traffic::Traffic,
    error::{Error, Result},
    jobs::Jobs,
    serve::ClientHeaders,
};

pub type Reply = Result<HttpResponse>;

/// What all workers share.
pub struct Shared {
    pub store: Store,
    pub base_urls: Vec<Url>,
    pub jobs: Jobs,
    pub access: Access,
    pub observer: Observer,
    pub memory: Memory,
    pub client_headers: ClientHeaders,
    pub traffic: Arc<Traffic>,
}

/// What a handler needs besides its path and body.
pub struct Context {
    pub store: Store,
    pub links: Links,
    errand: Arc<Errand>,
    request: HttpRequest,
}

impl FromRequest for Context {
    type Error = Infallible;
    type Future = Ready<Result<Self, Infallible>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let errand: Arc<Errand> =
            request.extensions().get().cloned().expect("the guard leaves one");
        let (store, links) =
            (shared(request).store.on(errand.clone()), Links::new(origin::base_url(request)));
        ready(Ok(Self { store, links, errand, request: request.clone() }))
    }
}

pub fn shared(request: &HttpRequest) -> &Shared {
    request.app_data::<web::Data<Shared>>().expect("the server sets it")
}

/// Whether the client names this media type in `Accept`.
pub fn accepts(request: &HttpRequest, media_type: &str) -> bool {
    let mut values = request.headers().get_all(header::ACCEPT);
    values.any(|value| value.to_str().is_ok_and(|value| value.contains(media_type)))
}

impl Context {
    pub fn caller(&self) -> &Caller {
        &self.errand.caller
    }

    pub fn request(&self) -> &HttpRequest {
        &self.request
    }

    pub fn shared(&self) -> &Shared {
        shared(&self.request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.request.headers().get(name)?.to_str().ok()
    }

    /// A flat query, for our own API.
    pub fn parameters<T: DeserializeOwned>(&self) -> Result<T> {
        let pairs = form_urlencoded::parse(self.query_string().as_bytes());
        serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs))
            .map_err(Error::from_serde)
    }

    pub fn query(&self) -> Fields {
        Fields::new(query::parse(self.request.query_string()))
    }

    /// What a list's query searches for, and the page that it wants.
    pub fn search(&self) -> Result<(String, Paging)> {
        let mut query = self.query();
        let read = (query.text("q").unwrap_or_default(), Paging::read(&mut query));
        query.finish(read)
    }

    pub(super) fn query_string(&self) -> &str {
        self.request.query_string()
    }

    pub fn accepts(&self, media_type: &str) -> bool {
        accepts(&self.request, media_type)
    }

    pub fn is(&self, method: Method) -> bool {
        self.request.method() == method
    }

    /// The link to what was asked for, without its query.
    pub fn here(&self) -> Link {
        self.links.to(self.request.path())
    }

    pub fn ok(&self, body: &impl Serialize) -> Reply {
        self.reply(StatusCode::OK, body)
    }

    /// 200 for our own API, which is plain JSON.
    pub fn json(&self, body: &impl Serialize) -> Reply {
        Ok(HttpResponse::Ok().json(body))
    }

    /// 201 for a new resource and 200 for one that was there, each with its location.
    pub fn saved(&self, is_new: bool, location: Link, body: &impl Serialize) -> Reply {
        let mut response = self.reply(saved_status(is_new), body)?;
        if let Ok(location) = HeaderValue::try_from(location.href) {
            response.headers_mut().insert(header::LOCATION, location);
        }
        Ok(response)
    }

    pub fn reply(&self, status: StatusCode, body: &impl Serialize) -> Reply {
        self.reply_with_json(status, to_json(body))
    }

    pub fn reply_with_json(&self, status: StatusCode, json: impl Into<web::Bytes>) -> Reply {
        let is_plain = !self.accepts("hal+json") && self.accepts("application/json");
        let media_type = if is_plain {
            "application/json;charset=utf-8"
        } else {
            "application/hal+json;charset=utf-8"
        };
        Ok(HttpResponse::build(status)
            .content_type(HeaderValue::from_static(media_type))
            .body(json.into()))
    }

    pub fn text(&self, status: StatusCode, text: String) -> Reply {
        Ok(HttpResponse::build(status)
            .content_type("text/plain;charset=utf-8")
            .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .body(text))
    }

    pub fn deleted(&self) -> Reply {
        Ok(HttpResponse::NoContent().finish())
    }
}

pub fn to_json(body: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(8192);
    serde_json::to_writer(&mut json, body).expect("views have a JSON form");
    json
}

pub fn saved_status(is_new: bool) -> StatusCode {
    if is_new { StatusCode::CREATED } else { StatusCode::OK }
}
