use std::sync::Arc;

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::header,
    middleware::Next,
};
use contract_model::access::{Caller, Role};
use contract_store::access::Errand;

use super::{
    Mode,
    credentials::{self, Identity},
    cross_site,
    needs::{self, Need},
};
use crate::{
    error::{Error, Result},
    http::{self, Links},
};

/// Leaves an [`Errand`] with each request that it lets in.
pub async fn guard(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let need = needs::of(request.method().as_str(), request.match_info().as_str());
    match admit(request.request(), need).await {
        Ok(caller) => {
            let is_question = request.method().is_safe() || need == Need::Role(Role::Read);
            let action = if is_question {
                String::new()
            } else {
                format!("{} {}", request.method(), request.path())
            };
            request.extensions_mut().insert(Arc::new(Errand { caller, action }));
            Ok(next.call(request).await?.map_into_boxed_body())
        }
        Err(refusal @ (Error::NoCredentials | Error::Forbidden(_)))
            if is_page_visit(request.request()) =>
        {
            let is_known = matches!(refusal, Error::Forbidden(_));
            let page = if is_known { "/ui/sign-in?role=higher&next=" } else { "/ui/sign-in?next=" };
            let wanted = request.uri().path_and_query().map_or("/", |target| target.as_str());
            let link = Links::new(http::base_url(request.request())).root().with(page, wanted);
            Ok(request.into_response(
                HttpResponse::SeeOther().insert_header((header::LOCATION, link.href)).finish(),
            ))
        }
        Err(refusal) => Ok(request.error_response(refusal)),
    }
}

fn is_page_visit(request: &HttpRequest) -> bool {
    request.method().is_safe()
        && http::accepts(request, "text/html")
        && !request.headers().contains_key(header::ORIGIN)
}

async fn admit(request: &HttpRequest, need: Need) -> Result<Caller> {
    let shared = http::shared(request);
    let access = &shared.access;
    let is_from_own_page = cross_site::is_from_own_page(request, || http::base_url(request));
    // A route that needs nothing must work without the database, and must not test passwords.
    let identity = if need == Need::Nothing {
        Identity::Nobody
    } else {
        credentials::identify(request, shared).await?
    };
    let is_unproven = matches!(identity, Identity::SignedIn(_))
        && is_from_own_page.is_none()
        && !request.method().is_safe();
    if is_from_own_page == Some(false) || is_unproven {
        return Err(Error::Forbidden(
            "The broker takes no requests from other sites' pages.".into(),
        ));
    }
    let is_open = match access.mode {
        Mode::Local => cross_site::is_to_localhost(request) && !cross_site::is_proxied(request),
        mode => mode == Mode::Open,
    };
    let is_public = match need {
        Need::Nothing => true,
        Need::Badge => access.public_badges || access.public_read,
        Need::Role(role) => role == Role::Read && access.public_read,
    };
    let caller = match identity {
        Identity::Known(caller) | Identity::SignedIn(caller) => caller,
        _ if is_open => Caller::unlimited(Caller::ANONYMOUS, Role::Admin),
        Identity::Nobody if is_public => Caller::unlimited(Caller::ANONYMOUS, Role::Read),
        Identity::Nobody => return Err(Error::NoCredentials),
        Identity::Wrong if access.throttle.is_shut(request) => return Err(Error::TooManyTries),
        Identity::Wrong => {
            access.throttle.count_failure(request);
            return Err(Error::WrongCredentials);
        }
    };
    match need {
        Need::Role(role) if caller.role < role => Err(Error::Forbidden(format!(
            "This needs the {role} role, and {} has the {} role.",
            caller.name, caller.role
        ))),
        _ => Ok(caller),
    }
}
