use actix_web::{
    ResponseError,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    middleware::Next,
};
use askama::Template;

use crate::{
    error::Error,
    http,
    ui::{Ui, visit::render},
};

#[derive(Template)]
#[template(path = "failure.html")]
struct Failure {
    ui: Ui,
    title: &'static str,
    message: String,
}

/// Renders a handler's error as a page.
pub async fn as_page(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let answered = next.call(request).await?.map_into_boxed_body();
    let Some(error) = answered.response().error().and_then(|it| it.as_error::<Error>()) else {
        return Ok(answered);
    };
    let (status, request) = (error.status_code(), answered.request());
    let (title, message) = match status.as_u16() {
        404 => ("Not found", error.to_string()),
        500.. => ("Something went wrong", http::logged(error, request)),
        _ => ("That did not work", error.to_string()),
    };
    let mut page = render(&Failure { ui: Ui::of(request), title, message })?;
    *page.status_mut() = status;
    Ok(answered.into_response(page))
}
