use std::sync::LazyLock;

use actix_web::{HttpResponse, http::header, web::Path};
use contract_model::Digest;

use super::Ui;
use crate::{error::OrNotFound, http::Reply};

const STYLES: &str = concat!(
    include_str!("../../assets/base.css"),
    include_str!("../../assets/components.css"),
    include_str!("../../assets/figures.css"),
);

const ASSETS: [(&str, &str, &str); 3] = [
    ("dashboard.css", "text/css; charset=utf-8", STYLES),
    ("dashboard.js", "text/javascript; charset=utf-8", include_str!("../../assets/dashboard.js")),
    ("icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
];

/// It is in the assets' URLs, so browsers can keep them for ever.
pub static FINGERPRINT: LazyLock<String> =
    LazyLock::new(|| format!("{:.12}", Digest::of(ASSETS.map(|(_, _, text)| text).concat())));

pub async fn serve(ui: Ui, name: Path<String>) -> Reply {
    let found = ASSETS.into_iter().find(|(known, ..)| *known == *name);
    let (_, media_type, text) = found.or_not_found(|| format!("The file `{name}`"))?;
    // During an upgrade, the page may have come from a replica with other assets.
    let caching = if ui.is("v", &FINGERPRINT) { "max-age=31536000, immutable" } else { "no-store" };
    Ok(HttpResponse::Ok()
        .content_type(media_type)
        .insert_header((header::CACHE_CONTROL, caching))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .body(text))
}
