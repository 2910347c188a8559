//! The one place that gives errors their statuses, and the shapes that Pact clients parse.

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::{Method, StatusCode, header},
    middleware::Next,
};
use contract_model::Fault;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Reply, accepts, observe::request_id, shared};
use crate::error::Error;

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Malformed(_) | Self::Invalid(_) | Self::Unanswerable(_) => {
                StatusCode::BAD_REQUEST
            }
            Self::NoCredentials | Self::WrongCredentials => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::TooManyTries => StatusCode::TOO_MANY_REQUESTS,
            Self::TooSlow(_) => StatusCode::REQUEST_TIMEOUT,
            Self::Store(contract_store::Error::Full) => StatusCode::INSUFFICIENT_STORAGE,
            Self::Store(contract_store::Error::Nul) => StatusCode::BAD_REQUEST,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Conflict(_) | Self::Lookalike { .. } => StatusCode::CONFLICT,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Irreversible(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Store(contract_store::Error::Unavailable(_)) => StatusCode::SERVICE_UNAVAILABLE,
            Self::Store(_) | Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

pub async fn no_such_route(request: HttpRequest) -> Reply {
    Err(Error::NotFound(format!("The path {}", request.path())))
}

/// Renders a handler's error in the form that the request accepts.
pub async fn render_errors(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    if let Some(cause) = unusable_url(request.request()) {
        let response = render(&Error::Malformed(cause.into()), request.request());
        return Ok(request.into_response(response));
    }
    let answered = next.call(request).await?.map_into_boxed_body();
    let error = answered.response().error().and_then(|error| error.as_error::<Error>());
    Ok(match error.map(|error| render(error, answered.request())) {
        Some(response) => answered.into_response(response),
        None => answered,
    })
}

fn unusable_url(request: &HttpRequest) -> Option<&'static str> {
    let uri = request.uri();
    let mut segments = uri.path().trim_start_matches('/').split('/');
    if uri.path_and_query().is_some_and(|target| target.as_str().contains("%00")) {
        // PostgreSQL can neither store nor look for such text.
        Some("A URL must not hold %00.")
    } else if request.method() == Method::DELETE && segments.any(str::is_empty) {
        // An unset variable in a pipeline must not turn "this branch" into "all branches".
        Some("The path has an empty segment. Nothing was deleted, as a name may be missing there.")
    } else {
        None
    }
}

fn render(error: &Error, request: &HttpRequest) -> HttpResponse {
    let status = error.status_code();
    let mut response = HttpResponse::build(status);
    let message = if status.is_server_error() { logged(error, request) } else { error.to_string() };
    match status {
        StatusCode::SERVICE_UNAVAILABLE => response.insert_header((header::RETRY_AFTER, 2)),
        StatusCode::TOO_MANY_REQUESTS => response.insert_header((header::RETRY_AFTER, 60)),
        // Some clients send a password only once they are asked for it.
        StatusCode::UNAUTHORIZED if shared(request).access.has_users() => {
            response.insert_header((header::WWW_AUTHENTICATE, r#"Basic realm="Contract Broker""#))
        }
        StatusCode::UNAUTHORIZED => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
        _ => &mut response,
    };
    let faults = match error {
        Error::Invalid(faults) => faults.as_slice(),
        Error::Irreversible(fault) => std::slice::from_ref(fault),
        _ => &[],
    };
    if accepts(request, "application/problem+json") {
        return response
            .content_type("application/problem+json")
            .json(problem(status, &message, faults));
    }
    response.json(match error {
        Error::Unanswerable(messages) => json!({"errors": messages}),
        Error::Conflict(_) | Error::Lookalike { .. } => json!({
            "error": message,
            "errors": {"contracts": [message]},
            "notices": [{"type": "error", "text": message}],
        }),
        _ if faults.is_empty() => json!({"error": message}),
        _ => {
            let by_field = faults.iter().map(|fault| (field(fault), fault.to_string()));
            json!({"errors": by_field.into_group_map(), "faults": faults})
        }
    })
}

/// What went wrong inside stays in the log. The client gets a reference to it.
pub fn logged(error: &Error, request: &HttpRequest) -> String {
    let id = request_id(request);
    let reference = id.to_str().unwrap_or_default();
    tracing::error!(request_id = reference, method = %request.method(), path = request.path(), %error);
    let what = match error {
        Error::Store(contract_store::Error::Unavailable(_)) => "cannot reach its database",
        Error::Store(contract_store::Error::Full) => {
            "stored nothing, as its disk is full or failing"
        }
        _ => "failed",
    };
    format!("The broker {what}. Its log has the cause, under the reference {reference}.")
}

fn field(fault: &Fault) -> &str {
    fault.place.split('[').next().unwrap_or_default()
}

/// RFC 9457.
fn problem(status: StatusCode, message: &str, faults: &[Fault]) -> Value {
    let errors = faults.iter().map(|fault| {
        let pointer = format!("/{}", fault.place.replace(['.', '['], "/").replace(']', ""));
        json!({"title": "Invalid value", "detail": fault.to_string(), "pointer": pointer})
    });
    json!({
        "type": "about:blank",
        "title": status.canonical_reason(),
        "status": status.as_u16(),
        "detail": message,
        // The Rust client prints only these.
        "notices": [{"type": "error", "text": message}],
        "errors": errors.collect_vec(),
    })
}
